package link

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
)

// symbolWriter makes the output's symbol table, and then the relocations that refer to it.
type symbolWriter struct {
	*linker
	contents *elf.Object
	globals  map[*symbol]int // the index in the output of those that relocations may need
	locals   map[*elf.Symbol]int
}

func (l *linker) keepsRelocs() bool { return l.EmitRelocs || l.Relocatable }

func (l *linker) writeSymbols(contents *elf.Object) {
	w := symbolWriter{linker: l, contents: contents, globals: map[*symbol]int{}, locals: map[*elf.Symbol]int{}}
	if !l.StripSymbols || l.keepsRelocs() {
		count := len(l.outputs) + len(l.symbols.all)
		for _, f := range l.files {
			count += len(f.Symbols)
		}
		contents.Symbols = make([]elf.Symbol, 0, count)
		for _, o := range l.outputs {
			w.add(elf.Symbol{Type: elf.SectionSymbol, Section: o.index, Value: w.valueOf(o.addr, o.index)})
		}
		for _, f := range l.files {
			w.addLocals(f)
		}
		for _, s := range l.symbols.all {
			w.addGlobal(s)
		}
	}
	for _, o := range l.outputs {
		w.addRelocs(o)
	}
	if l.Relocatable {
		for _, f := range l.files {
			w.addGroups(f)
		}
	}
}

func (w *symbolWriter) add(s elf.Symbol) int {
	w.contents.Symbols = append(w.contents.Symbols, s)
	return len(w.contents.Symbols) - 1
}

// valueOf turns an address into a symbol's value, which in an object counts from its section.
func (w *symbolWriter) valueOf(addr uint32, section int) uint32 {
	if w.Relocatable && section >= 0 {
		return addr - w.outputs[section].addr
	}
	return addr
}

// placed gives a symbol its address and its output section or, if that is left out, a neighbour.
func (w *symbolWriter) placed(s elf.Symbol, addr uint32, o *output) elf.Symbol {
	s.Section = elf.Absolute
	if o != nil && o.present {
		s.Section = o.index
	} else if o != nil {
		for _, other := range w.outputs {
			if other.isLoaded() && (s.Section == elf.Absolute || other.addr <= addr) {
				s.Section = other.index
			}
		}
	}
	s.Value = w.valueOf(addr, s.Section)
	return s
}

func (w *symbolWriter) addLocals(f *file) {
	named := false
	for i := range f.Symbols {
		in := &f.Symbols[i]
		if in.Bind != elf.Local || in.Type == elf.SectionSymbol || in.Section == elf.Undefined {
			continue
		}
		t := f.target(i)
		merged := t.section != nil && t.section.Flags&elf.Merge != 0
		unwanted := w.StripLocals || merged && strings.HasPrefix(in.Name, ".L")
		if t.isDiscarded() || unwanted && (!merged || !w.keepsRelocs()) {
			continue
		}
		if !named && in.Type != elf.FileSymbol {
			w.add(elf.Symbol{Name: filepath.Base(f.path), Type: elf.FileSymbol, Section: elf.Absolute})
		}
		named = true
		if index := w.add(w.placed(*in, t.address(0), t.output())); w.keepsRelocs() {
			w.locals[in] = index
		}
	}
}

func (w *symbolWriter) addGlobal(s *symbol) {
	out := elf.Symbol{Name: s.name, Bind: elf.Global, Section: elf.Undefined}
	switch t := s.target(); {
	case t.isDiscarded(), s.state == undefined && !slices.Contains(w.Undefined, s.name) && !w.keepsRelocs():
		return
	case s.state == scripted:
		out = w.placed(out, t.value, s.assigned.out)
	case s.state == common:
		out = *s.definition()
		out.Value = s.align
	case s.state != undefined:
		out = w.placed(*s.definition(), t.address(0), t.output())
	default:
		out.Bind = s.undefinedBinding()
	}
	if stub := w.overlays.stubs[stubKey{global: s}]; stub != nil && w.isHostEntry(s) {
		out = w.placed(out, stub.addr(), stub.pool.out)
	}
	out.Visibility = s.visibility
	if s.state != undefined && s.visibility == elf.Hidden && (s.file == nil || s.section == nil) && !w.Relocatable {
		out.Bind, out.Visibility = elf.Local, elf.Default
	}
	if index := w.add(out); s.state == undefined || w.keepsRelocs() {
		w.globals[s] = index
	}
}

func (s *symbol) undefinedBinding() elf.Binding {
	if s.needed {
		return elf.Global
	}
	return elf.Weak
}

// addRelocs passes on the relocations that only the host can apply, or all of them if the options say so.
func (w *symbolWriter) addRelocs(o *output) {
	if o.kind == elf.NoBits {
		return
	}
	out := &w.contents.Sections[o.index]
	for s := range o.sections {
		for _, r := range s.Relocs {
			if r.Type.IsHostAddress() || w.keepsRelocs() {
				if t := s.file.target(r.Symbol); !t.isDiscarded() {
					out.Relocs = append(out.Relocs, w.rewritten(s, r, t))
				}
			}
		}
	}
}

func (w *symbolWriter) rewritten(s *section, r elf.Reloc, t target) elf.Reloc {
	r.Offset += s.offset
	if r.Symbol == elf.NoSymbol {
		return r
	}
	index, named := w.globals[t.global]
	if t.global == nil {
		index, named = w.locals[&s.file.Symbols[r.Symbol]]
	}
	addr, home := t.address(r.Addend), t.output()
	switch {
	case home != nil && home.name == hostSection && r.Type.IsHostAddress() && !w.Relocatable:
		r.Symbol, r.Addend = elf.NoSymbol, int32(addr-home.addr+home.offset)
	case named:
		r.Symbol = index
	case t.isUndefined(): // the embedder needs this name
		r.Symbol = w.add(elf.Symbol{Name: t.global.name, Bind: t.global.undefinedBinding(), Section: elf.Undefined})
		w.globals[t.global] = r.Symbol
	case home != nil && home.present && w.keepsRelocs():
		r.Symbol, r.Addend = home.index, int32(addr-home.addr) // the sections' symbols come first
	default:
		r.Symbol, r.Addend = elf.NoSymbol, int32(addr)
	}
	return r
}
