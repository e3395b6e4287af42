package gnuld

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/internal/testenv"
)

// A bench is a folder of inputs, and the two linkers.
type bench struct {
	testing.TB
	dir, gnu, ours string
}

func newBench(t testing.TB, commands string) *bench {
	return &bench{TB: t, dir: t.TempDir(), gnu: testenv.GNU(t, "ld"), ours: filepath.Join(commands, "spu-ld")}
}

func (b *bench) write(name string, data []byte) {
	b.Helper()
	testenv.Check(b, os.WriteFile(filepath.Join(b.dir, name), data, 0o666))
}

func (b *bench) read(name string) []byte {
	b.Helper()
	data, err := os.ReadFile(filepath.Join(b.dir, name))
	testenv.Check(b, err)
	return data
}

// assemble makes an object with this project's assembler.
func (b *bench) assemble(name, source string) {
	b.Helper()
	object, _, err := asm.Assemble(strings.TrimSuffix(name, ".o")+".s", []byte(source), asm.Options{})
	testenv.Check(b, err)
	data, err := object.Bytes()
	testenv.Check(b, err)
	b.write(name, data)
}

func (b *bench) try(program string, args ...string) (string, *os.ProcessState) {
	b.Helper()
	command := exec.Command(program, args...)
	command.Dir = b.dir
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		b.Fatal(err)
	}
	return string(output), command.ProcessState
}

func (b *bench) run(program string, args ...string) string {
	b.Helper()
	output, state := b.try(program, args...)
	if !state.Success() {
		b.Fatalf("%s %.500s:\n%.2000s", program, strings.Join(args, " "), output)
	}
	return output
}

// compare links with both linkers, and requires equivalent files. Ours is left in a.out.
func (b *bench) compare(args ...string) {
	b.Helper()
	b.run(b.gnu, args...)
	gnu := describe(b, b.read("a.out"))
	b.run(b.ours, args...)
	if ours := describe(b, b.read("a.out")); ours != gnu {
		b.Errorf("%.500s:\n%.3000s", strings.Join(args, " "), diff.Diff("GNU", []byte(gnu), "ours", []byte(ours)))
	}
}

// The built-in overlay managers differ inside, but not in size or entries.
const managerSize, managerEntry = 512, 0x70

// describe lists a linker's output as the standard library reads it: entry,
// segments, sections and their bytes, symbols and relocations.
func describe(t testing.TB, data []byte) string {
	t.Helper()
	file, err := elf.NewFile(bytes.NewReader(data))
	testenv.Check(t, err)
	symbols, _ := file.Symbols() // a stripped file has none
	d := description{TB: t, file: file, symbols: symbols}
	if i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "__ovly_current" }); i >= 0 {
		load := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "__ovly_load" })]
		d.managerSection, d.manager = file.Sections[load.Section], load.Value-managerEntry
	}
	lines := []string{fmt.Sprintf("%v entry %#x", file.Type, file.Entry)}
	for _, p := range file.Progs {
		if p.Type == elf.PT_LOAD {
			lines = append(lines, fmt.Sprintf("segment %#x from %#x, %#x of %#x bytes, flags %#x, align %d, at %#x",
				p.Vaddr, p.Paddr, p.Filesz, p.Memsz, uint32(p.Flags), p.Align, p.Off*min(p.Filesz, 1)))
		}
	}
	for _, s := range file.Sections {
		d.addSection(s)
	}
	for _, s := range symbols {
		d.addSymbol(s)
	}
	slices.Sort(d.lines)
	return strings.Join(append(lines, d.lines...), "\n") + "\n"
}

type description struct {
	testing.TB
	file           *elf.File
	symbols        []elf.Symbol
	managerSection *elf.Section
	manager        uint64
	lines          []string
}

func (d *description) add(format string, args ...any) {
	d.lines = append(d.lines, fmt.Sprintf(format, args...))
}

func (d *description) inManager(s *elf.Section, addr uint64) bool {
	return s == d.managerSection && addr-d.manager < managerSize
}

func (d *description) addSection(s *elf.Section) {
	if s.Size == 0 || s.Type == elf.SHT_SYMTAB || s.Type == elf.SHT_STRTAB || s.Name == ".debug_spu_placement" {
		return
	}
	if s.Type == elf.SHT_RELA {
		d.addRelocs(s)
		return
	}
	addr := s.Addr
	if s.Flags&elf.SHF_ALLOC == 0 || d.file.Type == elf.ET_REL {
		addr = 0
	}
	d.add("section %s %v %v at %#x, %#x bytes, align %d", s.Name, s.Type, s.Flags, addr, s.Size, s.Addralign)
	if s.Type == elf.SHT_NOBITS || s.Type == elf.SHT_GROUP {
		return
	}
	data, err := s.Data()
	testenv.Check(d, err)
	for at := 0; at < len(data); at += 16 {
		if !d.inManager(s, addr+uint64(at)) {
			d.add("section %s+%05x % x", s.Name, at, data[at:min(at+16, len(data))])
		}
	}
}

func (d *description) sectionOf(s elf.Symbol) *elf.Section {
	if s.Section == elf.SHN_UNDEF || s.Section >= elf.SHN_LORESERVE {
		return &elf.Section{SectionHeader: elf.SectionHeader{Name: s.Section.String(), Size: 1}}
	}
	return d.file.Sections[s.Section]
}

// addSymbol leaves out the names that hold a linker's own numbering, and the section of a symbol that only marks an address.
func (d *description) addSymbol(s elf.Symbol) {
	kind, section := elf.ST_TYPE(s.Info), d.sectionOf(s)
	if kind == elf.STT_FILE || kind == elf.STT_SECTION || d.inManager(section, s.Value) && s.Value > d.manager || s.Name == "__ovly_current" || s.Name == "__rv_pattern" {
		return
	}
	if section.Type == elf.SHT_NOBITS && elf.ST_BIND(s.Info) == elf.STB_LOCAL {
		return // GNU forgets the local symbols of a file that gives only zeros
	}
	name := s.Name
	if holder, _, isStub := strings.Cut(name, ".ovl_call."); isStub {
		name = holder + ".ovl_call"
	}
	if d.file.Type == elf.ET_EXEC && kind == elf.STT_NOTYPE && s.Section != elf.SHN_UNDEF {
		section = &elf.Section{}
	}
	d.add("symbol %s = %s:%#x, %d bytes, %v %v %v", name, section.Name, s.Value, s.Size, kind, elf.ST_BIND(s.Info), elf.ST_VISIBILITY(s.Other))
}

func (d *description) addRelocs(s *elf.Section) {
	table, err := s.Data()
	testenv.Check(d, err)
	patched := d.file.Sections[s.Info]
	for r := range slices.Chunk(table, 12) {
		offset, info, addend := binary.BigEndian.Uint32(r), binary.BigEndian.Uint32(r[4:]), binary.BigEndian.Uint32(r[8:])
		var name string
		if info>>8 != 0 {
			symbol := d.symbols[info>>8-1]
			if name = symbol.Name; elf.ST_BIND(symbol.Info) == elf.STB_LOCAL {
				name, addend = d.sectionOf(symbol).Name, addend+uint32(symbol.Value)
			}
		}
		if info != 0 && !d.inManager(patched, uint64(offset)) {
			d.add("relocation %s %05x type %d %s+%#x", patched.Name, offset, info&0xff, name, addend)
		}
	}
}
