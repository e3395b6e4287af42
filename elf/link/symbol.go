package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/diag"
)

// A symbol is a global name and what it has come to mean.
type symbol struct {
	name       string
	state      symbolState
	needed     bool // something refers to it, and not weakly
	referenced bool
	required   bool // the options or a script name it
	promised   bool // a script will define it, so no library need
	visibility elf.Visibility
	user       *file // the first that needs it

	file    *file // that defines it; nil if none does
	index   int   // in file.Symbols
	section *section
	value   uint32 // an offset into section, or else the value itself
	size    uint32
	align   uint32 // of a common symbol

	assigned *assignedValue // what a script gives it
}

// symbolState ranks definitions: a higher one replaces a lower one.
type symbolState uint8

const (
	undefined symbolState = iota
	weak
	common
	defined
	scripted
)

func (s *symbol) definition() *elf.Symbol { return &s.file.Symbols[s.index] }

type symbolTable struct {
	byName map[string]*symbol
	all    []*symbol // in the order of their first mention
	wanted []*symbol // those that libraries are asked for, in order
	spare  []symbol
}

func (t *symbolTable) intern(name string) *symbol {
	if s := t.byName[name]; s != nil {
		return s
	}
	if t.byName == nil {
		t.byName = map[string]*symbol{}
	}
	if len(t.spare) == 0 {
		t.spare = make([]symbol, 64+len(t.all)/4)
	}
	s := &t.spare[0]
	s.name, t.spare = name, t.spare[1:]
	t.byName[name], t.all = s, append(t.all, s)
	return s
}

func (t *symbolTable) need(s *symbol) {
	if !s.needed && (s.state == undefined || s.state == common) {
		t.wanted = append(t.wanted, s)
	}
	s.needed, s.referenced = true, true
}

func (t *symbolTable) require(name string) {
	s := t.intern(name)
	s.required = true
	t.need(s)
}

// addSymbols enters a file's global symbols in the table.
func (l *linker) addSymbols(f *file) {
	f.globals = make([]*symbol, len(f.Symbols))
	for i := range f.Symbols {
		in := &f.Symbols[i]
		if in.Bind == elf.Local {
			continue
		}
		s := l.symbols.intern(l.linkName(in))
		f.globals[i] = s
		if in.Visibility != elf.Default && (s.visibility == elf.Default || in.Visibility < s.visibility) {
			s.visibility = in.Visibility
		}
		switch {
		case in.Section == elf.Common:
			l.addCommon(s, f, i)
		case in.Section == elf.Absolute, in.Section >= 0 && !f.sections[in.Section].discarded:
			l.addDefinition(s, f, i)
		case in.Bind == elf.Global:
			s.user = cmp.Or(s.user, f)
			l.symbols.need(s)
		default:
			s.referenced = true
		}
	}
}

// linkName returns the name that a file's symbol stands for, which --wrap changes.
func (l *linker) linkName(s *elf.Symbol) string {
	if s.Section != elf.Undefined || l.Wrap == nil {
		return s.Name
	}
	if slices.Contains(l.Wrap, s.Name) {
		return "__wrap_" + s.Name
	}
	if name, ok := strings.CutPrefix(s.Name, "__real_"); ok && slices.Contains(l.Wrap, name) {
		return name
	}
	return s.Name
}

func (l *linker) addDefinition(s *symbol, f *file, index int) {
	in := &f.Symbols[index]
	state := weak
	if in.Bind == elf.Global {
		state = defined
	}
	switch {
	case state > s.state:
		s.state, s.file, s.index, s.value, s.size, s.section = state, f, index, in.Value, in.Size, nil
		if in.Section >= 0 {
			s.section = &f.sections[in.Section]
		}
	case state != defined || s.state != defined || l.AllowMultiple:
	case in.Section == elf.Absolute && s.section == nil && in.Value == s.value:
	default:
		l.report(diag.Diagnostic{
			ID: "multiple-definition", Place: f.placeOf(in), Message: fmt.Sprintf("multiple definition of `%s'", s.name),
			Notes: []diag.Note{{Place: s.file.placeOf(s.definition()), Message: "first defined here"}},
		})
	}
}

func (l *linker) addCommon(s *symbol, f *file, index int) {
	in := &f.Symbols[index]
	if in.Value&(in.Value-1) != 0 {
		l.errorf(diag.Place{File: f.Name}, "common symbol `%s' has alignment %d, which is not a power of two", s.name, in.Value)
		return
	}
	if s.state < common || s.state == common && in.Size > s.size {
		s.state, s.file, s.index, s.size, s.section = common, f, index, in.Size, nil
	}
	s.align = max(s.align, in.Value, 1)
	l.symbols.need(s)
}

// allocateCommons gives each common symbol room in a section, named COMMON, of
// the file that has its largest declaration.
func (l *linker) allocateCommons() {
	if l.Relocatable && !l.DefineCommon {
		return
	}
	for _, s := range l.symbols.inGNUOrder(func(s *symbol) bool { return s.state == common }) {
		f := s.file
		if f.common == nil {
			f.common = &section{Section: &elf.Section{Name: "COMMON", Type: elf.NoBits, Flags: elf.Alloc | elf.Write}, file: f, index: elf.Common}
		}
		start := alignUp(uint64(f.common.size), s.align)
		if start+uint64(s.size) > maxSectionSize {
			l.errorf(diag.Place{File: f.Name}, "common symbol `%s' has %d bytes and passes the limit of %d MiB", s.name, s.size, maxSectionSize>>20)
			continue
		}
		s.state, s.section, s.value = defined, f.common, uint32(start)
		f.common.size, f.common.Align = s.value+s.size, max(f.common.Align, s.align)
	}
}

// inGNUOrder returns some symbols in the order of GNU ld's hash table, which
// decides the addresses of common symbols. That table grows, and the orders
// part, in a link of more than about 3,000 global names.
func (t *symbolTable) inGNUOrder(keep func(*symbol) bool) []*symbol {
	const buckets = 4051
	bucket := map[*symbol]uint64{}
	var chosen []*symbol
	for _, s := range slices.Backward(t.all) {
		if !keep(s) {
			continue
		}
		var hash uint64
		mix := func(n uint64) { hash += n * (1<<17 + 1); hash ^= hash >> 2 }
		for _, c := range []byte(s.name) {
			mix(uint64(c))
		}
		mix(uint64(len(s.name)))
		bucket[s], chosen = hash%buckets, append(chosen, s)
	}
	slices.SortStableFunc(chosen, func(a, b *symbol) int { return cmp.Compare(bucket[a], bucket[b]) })
	return chosen
}

// A target is what a relocation refers to, without its addend.
type target struct {
	section *section // nil if the value is absolute, a script's or undefined
	value   uint32
	global  *symbol
	kind    elf.SymbolType
}

func (s *symbol) target() target {
	switch s.state {
	case undefined:
		return target{global: s}
	case scripted:
		return target{value: uint32(s.assigned.n), global: s}
	default:
		return target{section: s.section, value: s.value, global: s, kind: s.definition().Type}
	}
}

// target resolves one of the file's symbols.
func (f *file) target(index int) target {
	if index == elf.NoSymbol {
		return target{}
	}
	if s := f.globals[index]; s != nil {
		return s.target()
	}
	in := &f.Symbols[index]
	t := target{value: in.Value, kind: in.Type}
	if in.Section >= 0 {
		t.section = &f.sections[in.Section]
	}
	return t
}

func (t target) isUndefined() bool { return t.global != nil && t.global.state == undefined }
func (t target) isDiscarded() bool { return t.section != nil && t.section.discarded }

// address returns the target's place in local store plus an addend.
func (t target) address(addend int32) uint32 {
	switch {
	case t.section == nil:
		return t.value + uint32(addend)
	case t.section.pieces == nil:
		return t.section.addr() + t.value + uint32(addend)
	case t.kind == elf.SectionSymbol: // the addend picks the string
		return t.section.mergedAddr(t.value + uint32(addend))
	default:
		return t.section.mergedAddr(t.value) + uint32(addend)
	}
}

// output returns the output section that holds the target, or nil.
func (t target) output() *output {
	if t.section == nil {
		return nil
	}
	return t.section.out
}
