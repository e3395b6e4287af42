package gnuas

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf/link"
	"github.com/spukit/spukit/internal/testenv"
)

// run returns a program's standard output.
func run(t testing.TB, dir string, input []byte, program string, args ...string) []byte {
	t.Helper()
	var messages bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Stdin, command.Stderr = dir, bytes.NewReader(input), &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%.2000s", program, args, err, &messages)
	}
	return output
}

func write(t testing.TB, dir, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
		t.Fatal(err)
	}
}

var nopWithOperand = regexp.MustCompile(`(?m)^\s*nop[ \t]+\$?(\d+)`)

// gnuObject assembles with GNU as. Since 2.36 it mistakes nop for a directive, so one with an operand goes in as data.
func gnuObject(t testing.TB, source []byte, flags ...string) []byte {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "t.s", nopWithOperand.ReplaceAll(source, []byte(".long 0x40200000+$1")))
	run(t, dir, nil, testenv.GNU(t, "as"), append(flags, "t.s", "-o", "t.o")...)
	return testenv.Must(os.ReadFile(filepath.Join(dir, "t.o")))
}

func ourObject(t testing.TB, name string, source []byte, options asm.Options) []byte {
	t.Helper()
	object, _, err := asm.Assemble(name, source, options)
	if err != nil {
		t.Fatalf("%.3000v", err)
	}
	return testenv.Must(object.Bytes())
}

// gnuImage links objects with GNU ld.
func gnuImage(t testing.TB, objects [][]byte, flags ...string) []byte {
	t.Helper()
	dir := t.TempDir()
	for i, object := range objects {
		flags = append(flags, fmt.Sprintf("%d.o", i))
		write(t, dir, flags[len(flags)-1], object)
	}
	run(t, dir, nil, testenv.GNU(t, "ld"), flags...)
	return testenv.Must(os.ReadFile(filepath.Join(dir, "a.out")))
}

func ourImage(objects ...[]byte) []byte {
	var inputs []link.Input
	for _, object := range objects {
		inputs = append(inputs, link.Bytes("t.o", object))
	}
	return testenv.Must(link.Link(inputs, link.Options{})).Image.Data
}

func same(t testing.TB, what, gnu, ours string) {
	t.Helper()
	if gnu != ours {
		t.Errorf("%s:\n%.3000s", what, diff.Diff("GNU", []byte(gnu), "ours", []byte(ours)))
	}
}

// describe lists an ELF file's sections, bytes, relocations and symbols, as the
// standard library reads them. It leaves out what two correct assemblers may
// differ in: the order of symbols and relocations, and generated debugging data.
func describe(data []byte) string {
	file := testenv.Must(elf.NewFile(bytes.NewReader(data)))
	symbols, _ := file.Symbols() // there may be none
	var lines []string
	for i, s := range file.Sections {
		isTable := slices.Contains([]elf.SectionType{elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_GROUP}, s.Type)
		if isTable || strings.HasPrefix(s.Name, ".debug_") || s.Size == 0 && s.Addralign <= 1 {
			continue
		}
		lines = append(lines, fmt.Sprintf("section %s %v %v size %d align %d entry %d%s", s.Name, s.Type, s.Flags, s.Size, s.Addralign, s.Entsize, groupOf(file, symbols, i)))
		if s.Type != elf.SHT_NOBITS {
			for row := range slices.Chunk(testenv.Must(s.Data()), 32) {
				lines = append(lines, "  "+strings.Trim(fmt.Sprintf("%x", slices.Collect(slices.Chunk(row, 4))), "[]"))
			}
		}
		lines = append(lines, relocsOf(file, symbols, i)...)
	}
	start := len(lines)
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) != elf.STT_SECTION && !isNameless(s) && !isSignature(file, symbols, s) {
			lines = append(lines, fmt.Sprintf("symbol %q %s+%#x size %d %v %v %v", s.Name, sectionOf(file, s), s.Value, s.Size, elf.ST_BIND(s.Info), elf.ST_TYPE(s.Info), elf.ST_VISIBILITY(s.Other)))
		}
	}
	slices.Sort(lines[start:])
	return strings.NewReplacer("SHT_", "", "SHF_", "", "STB_", "", "STT_", "", " STV_DEFAULT", "", "STV_", "", "SHN_", "").Replace(strings.Join(lines, "\n")) + "\n"
}

// isNameless reports whether the assembler made up a symbol's name, for "1:" or ".".
func isNameless(s elf.Symbol) bool { return strings.ContainsAny(s.Name, "\x01\x02") }

// isSignature reports whether a local symbol names a group. Which section it is put in does not matter.
func isSignature(file *elf.File, symbols []elf.Symbol, s elf.Symbol) bool {
	return elf.ST_BIND(s.Info) == elf.STB_LOCAL && slices.ContainsFunc(file.Sections, func(g *elf.Section) bool {
		return g.Type == elf.SHT_GROUP && symbols[g.Info-1].Name == s.Name
	})
}

func sectionOf(file *elf.File, s elf.Symbol) string {
	if s.Section == elf.SHN_UNDEF || s.Section >= elf.SHN_LORESERVE {
		return s.Section.String()
	}
	return file.Sections[s.Section].Name
}

func groupOf(file *elf.File, symbols []elf.Symbol, section int) string {
	for _, g := range file.Sections {
		if g.Type != elf.SHT_GROUP {
			continue
		}
		table := testenv.Must(g.Data())
		for member := range slices.Chunk(table[4:], 4) {
			if int(binary.BigEndian.Uint32(member)) == section {
				return fmt.Sprintf(" group %s comdat %d", symbols[g.Info-1].Name, table[3])
			}
		}
	}
	return ""
}

func relocsOf(file *elf.File, symbols []elf.Symbol, section int) (lines []string) {
	for _, s := range file.Sections {
		if s.Type != elf.SHT_RELA || int(s.Info) != section {
			continue
		}
		relocs := make([]elf.Rela32, s.Size/12)
		testenv.Must(binary.Decode(testenv.Must(s.Data()), binary.BigEndian, relocs))
		for _, r := range relocs {
			name := ""
			if n := elf.R_SYM32(r.Info); n != 0 {
				symbol := symbols[n-1]
				if name = symbol.Name; name == "" || isNameless(symbol) || elf.ST_TYPE(symbol.Info) == elf.STT_SECTION {
					name, r.Addend = sectionOf(file, symbol), r.Addend+int32(symbol.Value)
				}
			}
			lines = append(lines, fmt.Sprintf("  at %06x type %d %s%+d", r.Off, elf.R_TYPE32(r.Info), name, r.Addend))
		}
	}
	slices.Sort(lines)
	return lines
}
