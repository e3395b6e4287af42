package dump

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/isa"
)

// WriteAssembly writes the loaded sections of a file as source that assembles to
// the same bytes and, for an object, to equivalent symbols and relocations.
// GNU's disassembly cannot do that: it drops some fields and prints addresses
// where the assembler wants distances.
func WriteAssembly(w io.Writer, file File) error {
	if err := file.Validate(); err != nil {
		return err
	}
	a := assemblyPrinter{
		printer: &printer{File: file, out: bufio.NewWriter(w)},
		marks:   make([]map[int][]string, len(file.Sections)), objectSizes: map[[2]int]int{},
	}
	a.printf("# %s\n", printable(file.Name))
	for i := range a.marks {
		a.marks[i] = map[int][]string{}
	}
	a.declareSymbols()
	groups := map[int]elf.Group{}
	for _, g := range file.Groups {
		for _, member := range g.Sections {
			groups[member] = g
		}
	}
	named := map[string]bool{}
	for i := range file.Sections {
		if s := &file.Sections[i]; s.Flags&elf.Alloc != 0 {
			a.openSection(i, groups, named[s.Name])
			a.printSection(i)
			named[s.Name] = true
		}
	}
	return a.out.Flush()
}

type assemblyPrinter struct {
	*printer
	spellings []string           // for each symbol, an expression that has its value
	marks     []map[int][]string // for each section, the labels and .reloc lines by offset

	objectSizes map[[2]int]int // of data symbols, by section and offset
}

var plainName = regexp.MustCompile(`^[A-Za-z_.][\w.$]*$`)

// spell writes a name, in quotes if it needs them.
func spell(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	text := []byte{'"'}
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			text = fmt.Appendf(text, `\%03o`, c)
		} else {
			text = append(text, c)
		}
	}
	return string(text) + `"`
}

// place marks an offset of a section with a label of the printer's own, and returns it.
func (a *assemblyPrinter) place(section, offset int) string {
	name := fmt.Sprintf(".L%d_%x", section, a.Sections[section].Addr+uint32(offset))
	if marks := a.marks[section]; !slices.Contains(marks[offset], name+":") {
		marks[offset] = slices.Insert(marks[offset], 0, name+":")
	}
	return name
}

// pendingRelocs returns a section's relocations, unless the linker has applied them.
func (a *assemblyPrinter) pendingRelocs(section int) []elf.Reloc {
	if a.image != nil {
		return nil
	}
	return a.Sections[section].Relocs
}

func (a *assemblyPrinter) declareSymbols() {
	a.spellings = make([]string, len(a.Symbols))
	taken := map[string]bool{"": true, ".": true}
	// Globals come last in a symbol table, and have the first claim to a name.
	for i, s := range slices.Backward(a.Symbols) {
		usable := !taken[s.Name] && !strings.HasPrefix(s.Name, ".L") && s.Type != elf.FileSymbol && s.Type != elf.SectionSymbol
		a.spellings[i] = pick(usable, spell(s.Name), "")
		taken[s.Name] = true
	}
	referenced := map[int]bool{}
	for i := range a.Sections {
		for _, r := range a.pendingRelocs(i) {
			referenced[r.Symbol] = true
		}
	}
	for i, s := range a.Symbols {
		name := a.spellings[i]
		switch {
		case s.Section >= 0:
			section := &a.Sections[s.Section]
			offset := s.Value - section.Addr
			if section.Flags&elf.Alloc == 0 || offset > section.Size() {
				continue // it is left undefined
			}
			if name != "" {
				a.marks[s.Section][int(offset)] = append(a.marks[s.Section][int(offset)], name+":")
			} else if referenced[i] {
				a.spellings[i] = a.place(s.Section, int(offset))
			}
			if s.Type == elf.DataSymbol {
				a.objectSizes[[2]int{s.Section, int(offset)}] = int(s.Size)
			}
		case name == "":
			a.spellings[i] = fmt.Sprint(s.Value)
		case s.Section == elf.Absolute:
			a.printf("\t.set\t%s,%#x\n", name, s.Value)
		case s.Section == elf.Common:
			a.printf("\t.comm\t%s,%d,%d\n", name, s.Size, s.Value)
			continue
		}
		if name != "" {
			a.printAttributes(name, s)
		}
	}
}

func (a *assemblyPrinter) printAttributes(name string, s elf.Symbol) {
	if s.Bind != elf.Local {
		a.printf("\t%s\t%s\n", pick(s.Bind == elf.Weak, ".weak", ".global"), name)
	}
	if s.Visibility != elf.Default {
		a.printf("\t%s\t%s\n", [...]string{elf.Internal: ".internal", elf.Hidden: ".hidden", elf.Protected: ".protected"}[s.Visibility&3], name)
	}
	if s.Type == elf.FuncSymbol || s.Type == elf.DataSymbol {
		a.printf("\t.type\t%s,%s\n", name, pick(s.Type == elf.FuncSymbol, "@function", "@object"))
	}
	if s.Size != 0 {
		a.printf("\t.size\t%s,%d\n", name, s.Size)
	}
}

func (a *assemblyPrinter) openSection(index int, groups map[int]elf.Group, repeated bool) {
	s := &a.Sections[index]
	if a.raw {
		a.printf("\t.text\t# at %#x\n", s.Addr)
		return
	}
	group, grouped := groups[index]
	var letters string
	for i, flag := range []elf.SectionFlags{elf.Alloc, elf.Write, elf.Exec, elf.Merge, elf.Strings, elf.TLS} {
		letters += pick(s.Flags&flag != 0, "awxMST"[i:i+1], "")
	}
	kind := map[elf.SectionType]string{elf.ProgBits: "progbits", elf.NoBits: "nobits", elf.Note: "note"}[s.Type]
	a.printf("\n\t.section\t%s,\"%s%s\",@%s", spell(s.Name), letters, pick(grouped, "G", ""), cmp.Or(kind, fmt.Sprint(uint32(s.Type))))
	if s.Flags&elf.Merge != 0 {
		a.printf(",%d", s.EntSize)
	}
	if grouped {
		a.printf(",%s%s", spell(a.SymbolName(group.Signature)), pick(group.Comdat, ",comdat", ""))
	} else if repeated {
		a.printf(",unique,%d", index)
	}
	if a.image != nil {
		a.printf("\t# at %#x", s.Addr)
	}
	a.printf("\n")
	// The assembler pads a section to its alignment, which the linker does not.
	if alignment := min(s.Align, cmp.Or(s.Size()&-s.Size(), s.Align)); alignment > 1 {
		a.printf("\t.balign\t%d\n", alignment)
	}
}

func (a *assemblyPrinter) printSection(index int) {
	s, marks := &a.Sections[index], a.marks[index]
	isCode := s.Flags&elf.Exec != 0 || a.raw
	for at := 0; isCode && at+4 <= len(s.Data); at += 4 {
		a.instruction(index, at) // to place the labels that it needs
	}
	for _, r := range a.pendingRelocs(index) {
		value := fmt.Sprint(r.Addend)
		if r.Symbol != elf.NoSymbol {
			value = cmp.Or(a.spellings[r.Symbol], spell(a.SymbolName(r.Symbol))) + displacement(int64(r.Addend), 1)
		}
		marks[int(r.Offset)] = append(marks[int(r.Offset)], fmt.Sprintf("\t.reloc\t.,%s,%s", relocName(r.Type), value))
	}
	at, objectEnd := 0, 0
	for _, end := range append(slices.Sorted(maps.Keys(marks)), int(s.Size())) {
		for at < end {
			at += a.printItem(index, at, end, isCode && at >= objectEnd)
		}
		objectEnd = max(objectEnd, end+a.objectSizes[[2]int{index, end}])
		for _, mark := range marks[end] {
			a.printf("%s\n", mark)
		}
		delete(marks, end)
	}
}

// printItem prints one statement for bytes between two offsets, and returns how many it covers.
func (a *assemblyPrinter) printItem(index, at, end int, isCode bool) int {
	s := &a.Sections[index]
	zeros := end - at
	if s.Type != elf.NoBits {
		zeros = (zeros - len(bytes.TrimLeft(s.Data[at:end], "\x00"))) &^ 3
	}
	switch {
	case zeros >= 16 || s.Type == elf.NoBits:
		a.printf("\t.zero\t%d\n", zeros)
		return zeros
	case at%4 != 0 || end-at < 4:
		size := min(end-at, 4-at%4)
		a.printf("\t.byte\t%s\n", byteList(s.Data[at:at+size]))
		return size
	case isCode:
		a.printf("\t%s\n", strings.Replace(a.instruction(index, at), " ", "\t", 1))
	default:
		a.printf("\t.long\t%#x\n", s.Data[at:at+4])
	}
	return 4
}

var distances = regexp.MustCompile(`\.[-+]\d+`)

// instruction returns the source of the word at an offset, with labels for the places in its section that it refers to.
func (a *assemblyPrinter) instruction(index, at int) string {
	data := a.Sections[index].Data
	word := isa.Inst(binary.BigEndian.Uint32(data[at:]))
	return distances.ReplaceAllStringFunc(word.String(), func(text string) string {
		distance, _ := strconv.Atoi(text[1:]) // the pattern is a number's
		// With a label, a call would get a relocation and lose its bits.
		if target := at + distance; word.Op() != isa.BRSL && distance != 0 && target >= 0 && target < len(data) {
			return a.place(index, target)
		}
		return fmt.Sprint(distance)
	})
}
