package link

import (
	"path/filepath"
	"strings"

	"github.com/spukit/spukit/elf"
)

// symbolWriter makes the output's symbol table, and then the relocations that refer to it.
type symbolWriter struct {
	*linker
	contents *elf.Object
	globals  map[*symbol]int // the index in the output of those that relocations need
}

func (l *linker) writeSymbols(contents *elf.Object) {
	w := symbolWriter{linker: l, contents: contents, globals: map[*symbol]int{}}
	count := len(l.outputs) + len(l.symbols.all)
	for _, f := range l.files {
		count += len(f.Symbols)
	}
	contents.Symbols = make([]elf.Symbol, 0, count)
	for _, o := range l.outputs {
		w.add(elf.Symbol{Type: elf.SectionSymbol, Section: o.index, Value: o.addr})
	}
	for _, f := range l.files {
		w.addLocals(f)
	}
	for _, s := range l.symbols.all {
		w.addGlobal(s)
	}
	for _, o := range l.outputs {
		w.addRelocs(o)
	}
}

func (w *symbolWriter) add(s elf.Symbol) int {
	w.contents.Symbols = append(w.contents.Symbols, s)
	return len(w.contents.Symbols) - 1
}

// sectionIndex returns the output section for a symbol: its own or, if that is left out, a neighbour.
func (l *linker) sectionIndex(o *output, addr uint32) int {
	if o == nil {
		return elf.Absolute
	}
	if o.present {
		return o.index
	}
	index := elf.Absolute
	for _, other := range l.outputs {
		if other.isLoaded() && (index == elf.Absolute || other.addr <= addr) {
			index = other.index
		}
	}
	return index
}

func (w *symbolWriter) moved(in elf.Symbol, t target) elf.Symbol {
	in.Value, in.Section = t.address(0), elf.Absolute
	if t.section != nil {
		in.Section = w.sectionIndex(t.section.out, in.Value)
	}
	return in
}

func (w *symbolWriter) addLocals(f *file) {
	named := false
	for i, in := range f.Symbols {
		if in.Bind != elf.Local || in.Type == elf.SectionSymbol || in.Section == elf.Undefined {
			continue
		}
		t := f.target(i)
		if t.isDiscarded() || t.section != nil && t.section.Flags&elf.Merge != 0 && strings.HasPrefix(in.Name, ".L") {
			continue
		}
		if !named && in.Type != elf.FileSymbol {
			w.add(elf.Symbol{Name: filepath.Base(f.path), Type: elf.FileSymbol, Section: elf.Absolute})
		}
		named = true
		w.add(w.moved(in, t))
	}
}

func (w *symbolWriter) addGlobal(s *symbol) {
	out := elf.Symbol{Name: s.name, Bind: elf.Global, Section: elf.Undefined}
	switch t := s.target(); {
	case t.isDiscarded():
		return
	case s.state == scripted:
		out.Value, out.Section = t.value, w.sectionIndex(s.assigned.out, t.value)
	case s.state != undefined:
		out = w.moved(*s.definition(), t)
		out.Size = s.size
	case !s.needed:
		out.Bind = elf.Weak
	}
	out.Visibility = s.visibility
	if s.state == scripted && s.visibility == elf.Hidden {
		out.Bind, out.Visibility = elf.Local, elf.Default
	}
	if index := w.add(out); s.state == undefined {
		w.globals[s] = index
	}
}

// addRelocs passes on the relocations that only the host can apply.
func (w *symbolWriter) addRelocs(o *output) {
	out := &w.contents.Sections[o.index]
	for s := range o.sections {
		for _, r := range s.Relocs {
			if !isHostAddress(r.Type) || o.kind == elf.NoBits {
				continue
			}
			t := s.file.target(r.Symbol)
			r.Offset += s.offset
			switch {
			case t.isDiscarded():
				continue
			case t.isUndefined():
				r.Symbol = w.globals[t.global]
			case t.section != nil && t.section.out.name == hostSection:
				r.Symbol, r.Addend = elf.NoSymbol, int32(t.address(r.Addend)-t.section.out.addr+t.section.out.offset)
			default:
				r.Symbol, r.Addend = elf.NoSymbol, int32(t.address(r.Addend))
			}
			out.Relocs = append(out.Relocs, r)
		}
	}
}
