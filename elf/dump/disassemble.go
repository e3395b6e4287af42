package dump

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/isa"
)

// A disassembler prints one section, a stretch from one symbol to the next at a time.
type disassembler struct {
	*printer
	names   *nameTable
	source  *sourcePrinter // nil if none is wanted
	index   int
	section *elf.Section
	relocs  []elf.Reloc // those still to print, by offset
	digits  int         // of an address
}

func (p *printer) disassemble() {
	d := disassembler{printer: p, names: newNameTable(p.File)}
	if p.options.Source != nil || p.options.LineNumbers {
		d.source = newSourcePrinter(p)
	}
	for i, s := range p.chosen {
		if s.Flags&elf.Exec != 0 || p.options.DisassembleAll || len(p.options.Sections) > 0 || p.raw {
			d.index, d.section = i, s
			d.printSection()
		}
	}
}

func (d *disassembler) printSection() {
	s, symbols := d.section, d.names.bySection[d.index]
	from, to := d.bounds(s)
	if from >= to {
		return
	}
	d.printf("\nDisassembly of section %s:\n", printable(s.Name))
	if d.options.Symbol != "" {
		start, end := d.extent(symbols, d.options.Symbol)
		from, to = max(from, start), min(to, end)
	}
	if d.digits = 8; s.Addr+s.Size() < 0x1000 {
		d.digits = 4
	}
	if d.options.Relocs {
		d.relocs = slices.DeleteFunc(slices.Clone(s.Relocs), func(r elf.Reloc) bool { return int(r.Offset) < from })
		slices.SortStableFunc(d.relocs, func(x, y elf.Reloc) int { return cmp.Compare(x.Offset, y.Offset) })
	}
	for from < to {
		addr, end := s.Addr+uint32(from), to
		if next := above(symbols, addr); next < len(symbols) {
			end = from + int(min(symbols[next].Value-addr, uint32(to-from)))
		}
		symbol := nearest(symbols, addr)
		d.printf("\n%08x %s:\n", addr, d.names.label(addr, symbol, d.index))
		if symbol != nil && symbol.Value > addr {
			symbol = nil
		}
		d.printStretch(from, end, symbol)
		from = end
	}
}

// extent returns the offsets of a named function or, for a label, of all up to the next symbol.
func (d *disassembler) extent(symbols []elf.Symbol, name string) (from, to int) {
	i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == name })
	if i < 0 {
		return 0, 0
	}
	s := symbols[i]
	from, to = int(s.Value-d.section.Addr), len(d.section.Data)
	if s.Type == elf.FuncSymbol && s.Size > 0 {
		return from, from + int(s.Size)
	}
	for _, next := range symbols[above(symbols, s.Value):] {
		if s.Type != elf.FuncSymbol || next.Type == elf.FuncSymbol {
			return from, int(next.Value - d.section.Addr)
		}
	}
	return from, to
}

func (d *disassembler) printStretch(at, end int, symbol *elf.Symbol) {
	isData := symbol != nil && symbol.Type == elf.DataSymbol && !d.options.DisassembleAll
	for at < end {
		rest := d.section.Data[at:end]
		size := d.skippedZeros(rest)
		if size > 0 {
			d.printf("\t...")
		} else {
			size = d.printLine(rest, d.section.Addr+uint32(at), symbol, isData)
		}
		at += size
		d.endLine(at)
	}
}

// skippedZeros returns how many zeros at the start of the rest of a stretch to leave out.
func (d *disassembler) skippedZeros(rest []byte) int {
	if d.options.Zeros {
		return 0
	}
	switch n := len(rest) - len(bytes.TrimLeft(rest, "\x00")); {
	case n == len(rest) && (n >= 8 || n < 3):
		return n
	case n >= 8:
		return n &^ 3
	}
	return 0
}

// printLine prints an instruction or a row of data, and returns the number of its bytes.
func (d *disassembler) printLine(rest []byte, addr uint32, symbol *elf.Symbol, isData bool) int {
	if d.source != nil {
		d.source.print(d.index, addr, symbol)
	}
	width := 4
	if isData {
		width = 16
	}
	data := rest[:min(width, len(rest))]
	d.printf("%*x:\t", d.digits, addr)
	if !d.options.NoBytes {
		d.printf("%-*s%s", 3*width, fmt.Sprintf("% x ", data), pick(isData, "    ", "\t"))
	}
	switch {
	case isData:
		d.printf("%s", characters(data))
	case len(data) < 4:
		d.printf(".byte %s", byteList(data))
	default:
		d.printf("%s", d.names.instruction(isa.Inst(binary.BigEndian.Uint32(data)), addr, d.index))
	}
	return len(data)
}

func byteList(data []byte) []byte {
	return bytes.ReplaceAll(fmt.Appendf(nil, "%# x", data), []byte(" "), []byte(","))
}

// endLine ends a line, with the relocations that lie before an offset.
func (d *disassembler) endLine(offset int) {
	for ; len(d.relocs) > 0 && int(d.relocs[0].Offset) < offset; d.relocs = d.relocs[1:] {
		r := d.relocs[0]
		d.printf("%s%x: %s\t%s", pick(d.options.Wide, "\t", "\n\t\t\t"), d.section.Addr+r.Offset, relocName(r.Type), d.relocValue(r, 1))
	}
	d.printf("\n")
}
