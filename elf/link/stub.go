package link

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link/internal/script"
	"github.com/spukit/spukit/isa"
	"github.com/spukit/spukit/overlay"
)

// A stubKey tells stubs apart: by the symbol and addend that they stand for, and the overlay that holds them.
type stubKey struct {
	global *symbol
	local  *elf.Symbol
	addend int32
	holder int
}

type stub struct {
	stubKey
	name   string
	to     target
	pool   *stubPool
	offset uint32
}

func (s *stub) addr() uint32 { return s.pool.addr() + s.offset }

// A stubPool is the stubs of one overlay, or the resident ones.
type stubPool struct {
	*section
	stubs []*stub
}

// A useKind is what a relocation does with the place that it names.
type useKind uint8

const (
	dataUse    useKind = iota // or none that matters to overlays
	branchUse                 // a branch, or the hint for one
	callUse                   // a branch that sets a link
	pointerUse                // it takes the address of a function
	labelUse                  // it takes the address of a label in code, as a jump table does
)

// instAt returns the instruction that a relocation patches.
func (s *section) instAt(r *elf.Reloc) isa.Inst {
	return isa.Inst(binary.BigEndian.Uint32(s.Data[r.Offset:]))
}

func (s *section) useOf(r *elf.Reloc, t target) useKind {
	switch r.Type {
	case elf.RelocNone, elf.RelocPPU32, elf.RelocPPU64, elf.RelocAddPIC, elf.RelocRel9, elf.RelocRel9I:
		return dataUse
	case elf.RelocRel16, elf.RelocAddr16:
		switch inst := s.instAt(r); {
		case inst.Op() == isa.BRSL || inst.Op() == isa.BRASL:
			return callUse
		case inst.Info().Has(isa.Branch | isa.Hint):
			return branchUse
		case inst.Info().Has(isa.Load | isa.Store):
			return dataUse
		}
	}
	switch {
	case t.kind == elf.FuncSymbol:
		return pointerUse
	case t.kind != elf.DataSymbol && t.section.Flags&elf.Exec != 0:
		return labelUse
	default:
		return dataUse
	}
}

// mayUseStubs leaves out the sections that describe code and never go to it.
func (s *section) mayUseStubs() bool { return s.out.flags&elf.Alloc != 0 && s.Name != ".eh_frame" }

// newStubKey returns the key of the resident stub for a relocation's target.
func newStubKey(s *section, r *elf.Reloc, t target) stubKey {
	if t.global != nil {
		return stubKey{global: t.global, addend: r.Addend}
	}
	return stubKey{local: &s.file.Symbols[r.Symbol], addend: r.Addend}
}

func (t target) isNamed(name string) bool { return t.global != nil && t.global.name == name }

// isSetjmp finds the function that is always called through a stub: longjmp
// must return through the manager, to get the overlay of setjmp's caller back.
func isSetjmp(t target) bool { return t.isNamed("setjmp") }

// stubKeyFor returns the stub that a relocation needs, if it needs one.
func (l *linker) stubKeyFor(s *section, r *elf.Reloc, t target) (stubKey, bool) {
	if t.section == nil || t.isDiscarded() || !s.mayUseStubs() {
		return stubKey{}, false
	}
	key, always := newStubKey(s, r, t), isSetjmp(t)
	key.holder = s.out.overlay
	if t.overlay() == 0 && !always && (!l.Overlays.ExtraStubs || t.isNamed(overlay.LoadSymbol) || t.isNamed(overlay.ReturnSymbol)) {
		return key, false
	}
	switch s.useOf(r, t) {
	case dataUse:
		return key, false
	case pointerUse: // the pointer may be called from anywhere
		key.holder = 0
		return key, true
	default:
		return key, always || t.overlay() != key.holder
	}
}

// stubFor returns the stub that a relocation goes to, or nil. A resident one serves every overlay.
func (l *linker) stubFor(s *section, r *elf.Reloc, t target) *stub {
	if len(l.overlays.stubs) == 0 {
		return nil
	}
	key, needed := l.stubKeyFor(s, r, t)
	if !needed {
		return nil
	}
	if own := l.overlays.stubs[key]; own != nil {
		return own
	}
	key.holder = 0
	return l.overlays.stubs[key]
}

// findStubs lists the stubs in the order of their first use.
func (l *linker) findStubs() {
	l.overlays.stubs = map[stubKey]*stub{}
	var all []*stub
	add := func(key stubKey, name string, to target) (isNew bool) {
		if isNew = l.overlays.stubs[key] == nil; isNew {
			all = append(all, &stub{stubKey: key, name: name, to: to})
			l.overlays.stubs[key] = all[len(all)-1]
		}
		return isNew
	}
	for s := range l.allSections {
		for i := range s.Relocs {
			r := &s.Relocs[i]
			t := s.file.target(r.Symbol)
			if key, needed := l.stubKeyFor(s, r, t); needed && add(key, s.file.SymbolName(r.Symbol), t) {
				l.checkCall(s, r, t)
			}
		}
	}
	for _, s := range l.symbols.inGNUOrder(l.isHostEntry) {
		add(stubKey{global: s}, s.name, s.target())
	}
	l.overlays.pools = make([]*stubPool, len(l.overlays.list)+1)
	for i := range l.overlays.pools {
		l.overlays.pools[i] = &stubPool{}
	}
	for _, s := range all {
		resident := s.stubKey
		if resident.holder = 0; s.holder != 0 && l.overlays.stubs[resident] != nil {
			delete(l.overlays.stubs, s.stubKey)
			continue
		}
		s.pool = l.overlays.pools[s.holder]
		s.offset, s.pool.stubs = uint32(len(s.pool.stubs))*l.stubSize(), append(s.pool.stubs, s)
	}
}

func (l *linker) stubSize() uint32 { return overlay.Stub{Compact: l.Overlays.CompactStubs}.Size() }

// isHostEntry reports whether the host calls a symbol, which then needs a resident stub.
func (l *linker) isHostEntry(s *symbol) bool {
	t := s.target()
	return strings.HasPrefix(s.name, hostEntryPrefix) && t.section != nil && !t.isDiscarded() && (t.overlay() != 0 || l.Overlays.ExtraStubs)
}

// checkCall warns of calls that the manager cannot serve, or whose target's address would not work as a pointer.
func (l *linker) checkCall(s *section, r *elf.Reloc, t target) {
	if s.useOf(r, t) != callUse {
		return
	}
	name := s.file.SymbolName(r.Symbol)
	if link := s.instAt(r).RT(); link != 0 {
		l.warnf(s.placeAt(r.Offset), "this call to `%s' links through $%d, but the overlay manager restores the caller's overlay only on a return through $0", name, link)
	} else if t.kind != elf.FuncSymbol && t.kind != elf.SectionSymbol {
		l.warnf(s.placeAt(r.Offset), "call to non-function symbol `%s' in an overlay; add \".type %[1]s, @function\" so that pointers to it work", name)
	}
}

// addStubSections puts the resident stubs at the end of .text, and the others at the start of their overlays.
func (l *linker) addStubSections() {
	object := &elf.Object{Name: "overlay stubs"}
	for i, pool := range l.overlays.pools {
		object.Sections = append(object.Sections, elf.Section{Name: ".stub", Type: elf.ProgBits, Flags: elf.Alloc | elf.Exec, Align: l.stubSize()})
		for _, s := range pool.stubs {
			if name := fmt.Sprintf("%08x.ovl_call.%s", i, s.name); l.Overlays.StubSymbols || l.EmitRelocs {
				if s.addend != 0 {
					name += fmt.Sprintf("+%x", uint32(s.addend))
				}
				object.Symbols = append(object.Symbols, elf.Symbol{Name: name, Value: s.offset, Size: l.stubSize(), Section: i, Type: elf.FuncSymbol})
			}
		}
	}
	f := l.addObject(object, "", object.Name)
	for i, pool := range l.overlays.pools {
		pool.section = &f.sections[i]
		if pool.size = uint32(len(pool.stubs)) * l.stubSize(); pool.size == 0 {
			pool.discarded = true
		} else if i == 0 {
			l.appendTo(".text", pool.section)
		} else {
			o := l.overlays.list[i-1]
			pool.out, o.items = o, slices.Insert(o.items, 0, &item{Item: &script.Item{}, sections: []*section{pool.section}})
			o.describe()
		}
	}
}
