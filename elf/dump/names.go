package dump

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/spukit/spukit/elf"
)

// A nameTable names addresses. Its lists are sorted by value, and of the symbols
// that share one, the best name comes first.
type nameTable struct {
	file        File
	all         []elf.Symbol
	bySection   [][]elf.Symbol
	relocatable bool // sections share addresses, so an address in one takes a name from it
}

func newNameTable(file File) *nameTable {
	t := &nameTable{file: file, bySection: make([][]elf.Symbol, len(file.Sections)), relocatable: file.hasRelocs()}
	for _, s := range file.Symbols {
		if s.Name != "" && s.Type != elf.FileSymbol && s.Type != elf.SectionSymbol && s.Section != elf.Undefined && s.Section != elf.Common {
			t.all = append(t.all, s)
		}
	}
	prefer := func(x, y bool) int { return strings.Compare(pick(x, "", "later"), pick(y, "", "later")) }
	slices.SortStableFunc(t.all, func(x, y elf.Symbol) int {
		return cmp.Or(cmp.Compare(x.Value, y.Value),
			prefer(x.Type == elf.FuncSymbol, y.Type == elf.FuncSymbol), prefer(x.Type == elf.DataSymbol, y.Type == elf.DataSymbol),
			prefer(x.Bind != elf.Local, y.Bind != elf.Local), prefer(x.Bind == elf.Global, y.Bind == elf.Global),
			cmp.Compare(y.Size, x.Size), prefer(x.Name[0] != '.', y.Name[0] != '.'), strings.Compare(x.Name, y.Name))
	})
	for _, s := range t.all {
		if s.Section >= 0 {
			t.bySection[s.Section] = append(t.bySection[s.Section], s)
		}
	}
	return t
}

// above returns the index of the first symbol whose value is greater than addr.
func above(symbols []elf.Symbol, addr uint32) int {
	return sort.Search(len(symbols), func(i int) bool { return symbols[i].Value > addr })
}

// nearest returns the best symbol at or before addr, or else the first after it, or nil.
func nearest(symbols []elf.Symbol, addr uint32) *elf.Symbol {
	if len(symbols) == 0 {
		return nil
	}
	value := symbols[max(above(symbols, addr), 1)-1].Value
	return &symbols[sort.Search(len(symbols), func(i int) bool { return symbols[i].Value >= value })]
}

// symbolFor returns the symbol that names an address in the code of a section, or nil.
func (t *nameTable) symbolFor(addr uint32, section int) *elf.Symbol {
	own, other := nearest(t.bySection[section], addr), nearest(t.all, addr)
	if s := &t.file.Sections[section]; t.relocatable && addr-s.Addr < s.Size() || own != nil && own.Value == other.Value {
		return own
	}
	return other
}

// label returns "<main+0x10>". Without a symbol, it counts from the start of the section.
func (t *nameTable) label(addr uint32, symbol *elf.Symbol, section int) string {
	name, base := t.file.Sections[section].Name, t.file.Sections[section].Addr
	if symbol != nil {
		name, base = symbol.Name, symbol.Value
	}
	return "<" + printable(name) + displacement(int64(addr)-int64(base), 1) + ">"
}

// address writes an operand that is an address.
func (t *nameTable) address(addr uint32, section int) string {
	if len(t.all) == 0 {
		return fmt.Sprintf("%#x", addr)
	}
	return fmt.Sprintf("%x %s", addr, t.label(addr, t.symbolFor(addr, section), section))
}
