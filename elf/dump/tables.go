package dump

import (
	"encoding/hex"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
)

func (f File) hasRelocs() bool {
	return slices.ContainsFunc(f.Sections, func(s elf.Section) bool { return len(s.Relocs) > 0 })
}

// A flag is a word that is printed if something holds.
type flag struct {
	name  string
	holds bool
}

func listFlags(flags ...flag) string {
	var names []string
	for _, f := range flags {
		if f.holds {
			names = append(names, f.name)
		}
	}
	return strings.Join(names, ", ")
}

func (p *printer) fileHeader() {
	var entry, mask uint32
	if p.image != nil {
		entry = p.image.Entry
	}
	flags := []flag{{"HAS_RELOC", p.hasRelocs()}, {"EXEC_P", p.image != nil}, {"HAS_SYMS", len(p.Symbols) > 0}, {"D_PAGED", p.image != nil}}
	for i, bit := range []uint32{0x1, 0x2, 0x10, 0x100} {
		if flags[i].holds {
			mask |= bit
		}
	}
	p.printf("architecture: spu:256K, flags 0x%08x:\n%s\nstart address 0x%08x\n", mask, listFlags(flags...), entry)
}

func log2(alignment uint32) int { return bits.Len32(max(alignment, 1) - 1) }

// pick returns one of two texts.
func pick(first bool, this, that string) string {
	if first {
		return this
	}
	return that
}

func (p *printer) programHeaders() {
	if p.image == nil || len(p.image.Segments) == 0 {
		return
	}
	p.printf("\nProgram Header:\n")
	for _, s := range p.image.Segments {
		kind, known := map[elf.SegmentType]string{0: "NULL", elf.LoadSegment: "LOAD", elf.NoteSegment: "NOTE", 7: "TLS", 0x6474e551: "STACK"}[s.Type]
		if !known {
			kind = fmt.Sprintf("%#x", s.Type)
		}
		p.printf("%8s off    0x%08x vaddr 0x%08x paddr 0x%08x align 2**%d\n", kind, s.Offset, s.Addr, s.LoadAddr, log2(s.Align))
		p.printf("         filesz 0x%08x memsz 0x%08x flags %s%s%s", s.FileSize, s.MemSize,
			pick(s.Flags&elf.SegmentRead != 0, "r", "-"), pick(s.Flags&elf.SegmentWrite != 0, "w", "-"), pick(s.Flags&elf.SegmentExec != 0, "x", "-"))
		if others := s.Flags &^ (elf.SegmentRead | elf.SegmentWrite | elf.SegmentExec); others != 0 {
			p.printf(" %x", others)
		}
		p.printf("\n")
	}
}

// loadAddress returns a section's LMA, which differs from its address in an overlay.
func (f File) loadAddress(s *elf.Section) uint32 {
	if f.image == nil || s.Flags&elf.Alloc == 0 {
		return s.Addr
	}
	for _, g := range f.image.Segments {
		inFile := s.Offset-g.Offset == s.Addr-g.Addr || s.Type == elf.NoBits
		if g.Type == elf.LoadSegment && s.Addr-g.Addr < g.MemSize && inFile {
			return g.LoadAddr + s.Addr - g.Addr
		}
	}
	return s.Addr
}

func (p *printer) sectionHeaders() {
	width, gap := 13, "\n                  "
	if p.options.Wide {
		gap = "  "
		for _, s := range p.chosen {
			width = max(width, len(s.Name))
		}
	}
	p.printf("Sections:\nIdx %-*s Size      VMA       LMA       File off  Algn%s\n", width, "Name", pick(p.options.Wide, "  Flags", ""))
	for i, s := range p.chosen {
		filled, loaded := s.Type != elf.NoBits, s.Flags&elf.Alloc != 0
		debugging := !loaded && strings.HasPrefix(s.Name, ".debug")
		p.printf("%3d %-*s %08x  %08x  %08x  %08x  2**%d%s%s\n", i, width, printable(s.Name), s.Size(), s.Addr, p.loadAddress(s), s.Offset, log2(s.Align), gap, listFlags(
			flag{"CONTENTS", filled}, flag{"ALLOC", loaded}, flag{"LOAD", filled && loaded}, flag{"RELOC", len(s.Relocs) > 0},
			flag{"READONLY", s.Flags&elf.Write == 0}, flag{"CODE", s.Flags&elf.Exec != 0}, flag{"DATA", s.Flags&elf.Exec == 0 && filled && loaded},
			flag{"DEBUGGING", debugging}, flag{"EXCLUDE", s.Flags&elf.Exclude != 0}, flag{"OCTETS", debugging}, flag{"THREAD_LOCAL", s.Flags&elf.TLS != 0},
			flag{"LINK_ONCE_DISCARD", strings.HasPrefix(s.Name, ".gnu.linkonce")}))
	}
}

func (f File) sectionName(index int) string {
	switch index {
	case elf.Undefined:
		return "*UND*"
	case elf.Absolute:
		return "*ABS*"
	case elf.Common:
		return "*COM*"
	}
	return printable(f.Sections[index].Name)
}

func (p *printer) symbolTable() {
	p.printf("SYMBOL TABLE:\n")
	if len(p.Symbols) == 0 {
		p.printf("no symbols\n")
	}
	scopes := map[elf.Binding]string{elf.Local: "l", elf.Global: "g", elf.Unique: "u"}
	kinds := map[elf.SymbolType]string{elf.SectionSymbol: "d ", elf.FileSymbol: "df", elf.FuncSymbol: " F", elf.DataSymbol: " O"}
	visibilities := [...]string{elf.Internal: " .internal", elf.Hidden: " .hidden", elf.Protected: " .protected"}
	for i, s := range p.Symbols {
		if only := p.options.Sections; len(only) > 0 && !slices.Contains(only, p.sectionName(s.Section)) {
			continue
		}
		scope := scopes[s.Bind]
		if s.Bind == elf.Global && (s.Section == elf.Undefined || s.Section == elf.Common) {
			scope = ""
		}
		if s.Section == elf.Common {
			s.Value, s.Size = s.Size, s.Value
		}
		p.printf("%08x %1s%1s   %2s %s\t%08x%s %s\n", s.Value, scope, pick(s.Bind == elf.Weak, "w", ""), kinds[s.Type],
			p.sectionName(s.Section), s.Size, visibilities[s.Visibility&3], printable(p.SymbolName(i)))
	}
	p.printf("\n\n")
}

func relocName(kind elf.RelocType) string { return strings.TrimPrefix(kind.String(), "R_") }

// displacement returns "+0x10", "-0x10" or nothing, with at least so many digits.
func displacement(n int64, digits int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%+#.*x", digits, n)
}

func (f File) relocValue(r elf.Reloc, digits int) string {
	return pick(r.Symbol == elf.NoSymbol, "*ABS*", printable(f.SymbolName(r.Symbol))) + displacement(int64(r.Addend), digits)
}

func (p *printer) relocTables() {
	for _, s := range p.chosen {
		if len(s.Relocs) == 0 {
			continue
		}
		p.printf("RELOCATION RECORDS FOR [%s]:\nOFFSET   TYPE              VALUE\n", printable(s.Name))
		for _, r := range s.Relocs {
			p.printf("%08x %-16s  %s\n", r.Offset, relocName(r.Type), p.relocValue(r, 8))
		}
		p.printf("\n\n")
	}
}

// characters shows the printable ASCII among some bytes.
func characters(data []byte) []byte {
	text := slices.Clone(data)
	for i, c := range text {
		if c < ' ' || c > '~' {
			text[i] = '.'
		}
	}
	return text
}

func (p *printer) contents() {
	for _, s := range p.chosen {
		from, to := p.bounds(s)
		if from >= to {
			continue
		}
		p.printf("Contents of section %s:\n", printable(s.Name))
		digits := max(4, (bits.Len32(s.Addr+uint32(to-1))+3)/4)
		for at := from; at < to; at += 16 {
			row := s.Data[at:min(at+16, to)]
			var words []byte
			for i := range row {
				if words = hex.AppendEncode(words, row[i:i+1]); (at+i)%4 == 3 {
					words = append(words, ' ')
				}
			}
			p.printf(" %0*x %-36s %-16s\n", digits, s.Addr+uint32(at), words, characters(row))
		}
	}
}
