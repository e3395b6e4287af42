package asm

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/spukit/spukit/asm/internal/syntax"
	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/isa"
)

// A fixup is a value that was not known when its bytes were emitted. At the
// end it is filled in, or becomes a relocation for the linker.
type fixup struct {
	fragment *fragment
	value    value
	at       place
	mnemonic *isa.Mnemonic // of an instruction; nil for data
	offset   uint32
	field    uint8 // which of the mnemonic's operands
	half     half
	size     uint8         // of data
	reloc    elf.RelocType // if size is 0 and mnemonic nil, the source chose it
}

// An explicitReloc is a .reloc, whose place is a value too.
type explicitReloc struct {
	fixup
	where value
}

// addFixup records a fixup for the bytes that are emitted next.
func (a *assembler) addFixup(f fixup, span syntax.Span) error {
	if a.fragment.section.kind == elf.NoBits {
		return a.noContents()
	}
	f.fragment, f.offset, f.at = a.fragment, uint32(a.fragment.size()), a.place(span)
	last := len(a.fixups) - 1
	if last < 0 || len(a.fixups[last]) == cap(a.fixups[last]) {
		a.fixups = append(a.fixups, make([]fixup, 0, 32<<min(len(a.fixups), 6)))
		last++
	}
	a.fixups[last] = append(a.fixups[last], f)
	return a.spend(fixupWork, span)
}

func (a *assembler) emitFixed(zeros []byte, f fixup, span syntax.Span) error {
	if err := a.addFixup(f, span); err != nil {
		return err
	}
	return a.emit(zeros)
}

// explicitReloc handles ".reloc offset, type[, value]".
func (a *assembler) explicitReloc() (err error) {
	r := explicitReloc{fixup: fixup{fragment: a.fragment, at: a.place(a.statementSpan())}}
	if r.where, err = a.value(&a.operands[0]); err != nil {
		return err
	}
	name := a.span(&a.operands[1]).In(a.text)
	generic := strings.NewReplacer("BFD_RELOC_NONE", "SPU_NONE", "BFD_RELOC_32", "SPU_ADDR32")
	var known bool
	if r.reloc, known = elf.LookupReloc(generic.Replace(name)); !known {
		return problemAt(a.span(&a.operands[1]), "unknown relocation type %s; the SPU's have names such as SPU_ADDR32", name)
	}
	if a.has(2) {
		if r.value, err = a.value(&a.operands[2]); err != nil {
			return err
		}
	}
	a.explicitRelocs = append(a.explicitRelocs, r)
	return a.spend(4*fixupWork, r.at.span)
}

// A pendingReloc is a relocation whose symbol has no index yet.
type pendingReloc struct {
	symbol *symbol
	offset uint32
	addend int32
	kind   elf.RelocType
}

func (a *assembler) applyFixups() {
	for _, block := range a.fixups {
		for i := 0; i < len(block) && !a.stopped; i++ {
			if err := a.applyFixup(&block[i]); err != nil {
				a.failAt(block[i].at, err)
			}
		}
	}
	for i := 0; i < len(a.explicitRelocs) && !a.stopped; i++ {
		if err := a.applyExplicit(&a.explicitRelocs[i]); err != nil {
			a.failAt(a.explicitRelocs[i].at, err)
		}
	}
}

func (f *fixup) address() int64 { return f.fragment.address + int64(f.offset) }

func (f *fixup) bytes() []byte { return f.fragment.section.data[f.address():] }

// target resolves a fixup's value, and refuses a numeric label that never came.
func (a *assembler) target(f *fixup) (term, error) {
	t, err := a.resolve(f.value, f.at)
	if s := t.plus; err == nil && s != nil && s.definition == undefined {
		if s.hidden {
			return t, a.undefinedSymbol(f.at.span, s)
		}
		if !s.declared && !s.relocated && isTemporary(s.name) {
			a.warnAt(f.at, a.suggestSymbol(problemAt(f.at.span, "the local label %s is not defined in this file", s.name), s.name))
		}
	}
	return t, err
}

func (a *assembler) applyFixup(f *fixup) error {
	t, err := a.target(f)
	switch {
	case err != nil:
		return err
	case f.mnemonic != nil:
		return a.fixInstruction(f, t)
	case f.size != 0:
		return a.fixData(f, t)
	case t.minus != nil:
		return a.notComputable(f.at.span, t)
	}
	if s := f.value.symbol; t.plus == nil && s != nil && !s.hidden {
		t = term{number: f.value.number, plus: s}
	}
	f.relocate(f.reloc, t, true)
	return nil
}

// overridable returns the term for a constant that is a weak or global symbol's,
// defined after its use. The link may give that symbol another value.
func (f *fixup) overridable() (term, bool) {
	s := f.value.symbol
	return term{number: f.value.number, plus: s}, s != nil && s.isExternal()
}

func (a *assembler) fixData(f *fixup, t term) error {
	if external, ok := f.overridable(); ok && t.isConstant() && f.size == 4 {
		t = external
	}
	switch {
	case t.isConstant():
		if !fitsBytes(t.number, int(f.size)) {
			a.warnAt(f.at, truncated(f.at.span, t.number, int(f.size)))
		}
		appendInteger(f.bytes()[:0], t.number, int(f.size))
	case t.minus != nil && (f.size != 4 || t.minus.fragment == nil || t.minus.fragment.section != f.fragment.section):
		return a.notComputable(f.at.span, t)
	case t.minus != nil:
		f.relocate(elf.RelocRel32, term{number: t.number + f.address() - t.minus.address(), plus: t.plus}, false)
	case f.size == 4:
		f.relocate(elf.RelocAddr32, t, false)
	default:
		return a.notComputable(f.at.span, t).note("the linker fills in only 4-byte data, such as .long")
	}
	return nil
}

// relocFor returns the relocation that fills an instruction's field, or RelocNone.
func relocFor(field *isa.Operand, part half) elf.RelocType {
	switch {
	case part == highHalf:
		return elf.RelocAddr16Hi
	case part == lowHalf:
		return elf.RelocAddr16Lo
	case field.HighShift == 23:
		return elf.RelocRel9
	case field.HighShift != 0:
		return elf.RelocRel9I
	case field.Kind == isa.Relative:
		return elf.RelocRel16
	case field.Kind == isa.Absolute:
		return elf.RelocAddr16
	case field.Bits == 7:
		return elf.RelocAddr7
	case field.Bits == 10 && field.Scale != 0:
		return elf.RelocAddr10
	case field.Bits == 10:
		return elf.RelocAddr10I
	case field.Bits == 16:
		return elf.RelocAddr16I
	case field.Bits == 18:
		return elf.RelocAddr18
	}
	return elf.RelocNone
}

func (a *assembler) fixInstruction(f *fixup, t term) error {
	m := f.mnemonic
	field := m.Operands[f.field]
	reloc := relocFor(field, f.half)
	var bits isa.Inst
	var err error
	switch {
	case t.isConstant():
		bits, err = a.encodeConstant(m, field, t.number, f.half, f.at)
		if external, ok := f.overridable(); ok && err == nil && linksTo(reloc, t.number, bits) {
			f.relocate(reloc, external, false)
			return nil
		}
	case t.minus != nil || reloc == elf.RelocNone:
		return a.notComputable(f.at.span, t)
	case reloc.Relative() && f.resolvesHere(t.plus):
		distance := t.plus.address() + t.number - f.address()
		if distance < int64(field.Min) || distance > int64(field.Max) {
			return a.outOfReach(f, distance)
		}
		if distance&3 != 0 && m.Op.Info().Has(isa.Branch|isa.Hint) {
			a.warnAt(f.at, dropsLowBits(m, field, int32(distance), f.at.span))
		}
		bits = field.Encode(int32(distance))
	default:
		if f.half != whole && field.Bits < 16 {
			a.warnAt(f.at, problemAt(f.at.span, "half of an address takes 16 bits, and the immediate of %s has %d: the link will damage this instruction", m.Name, field.Bits))
		}
		f.relocate(reloc, t, false)
		return nil
	}
	word := isa.Inst(binary.BigEndian.Uint32(f.bytes()))
	binary.BigEndian.PutUint32(f.bytes(), uint32(word&^field.Mask()|bits))
	return err
}

// linksTo reports whether a relocation would turn a constant into the bits that the assembler gives it.
func linksTo(reloc elf.RelocType, n int64, bits isa.Inst) bool {
	var word [4]byte
	return reloc != elf.RelocNone && !reloc.Relative() && reloc.Apply(word[:], uint32(n), 0) == nil && binary.BigEndian.Uint32(word[:]) == uint32(bits)
}

// resolvesHere reports whether the assembler may fill in a distance itself.
// Calls keep their relocations, since the linker builds its call graph from them.
func (f *fixup) resolvesHere(s *symbol) bool {
	isCall := f.mnemonic.Op == isa.BRSL || f.mnemonic.Op == isa.BR && s.kind == elf.FuncSymbol
	return !isCall && !s.isExternal() && s.fragment != nil && s.fragment.section == f.fragment.section
}

func (a *assembler) outOfReach(f *fixup, distance int64) error {
	field := f.mnemonic.Operands[f.field]
	if field.HighShift == 0 {
		return problemAt(f.at.span, "the target is %d bytes away, out of the reach of %s (%d to %d)", distance, f.mnemonic.Name, field.Min, field.Max)
	}
	p := hintOutOfRange(field, distance, f.at.span)
	// Once the hint has moved, the instructions that it passed lie a word nearer to where it was.
	branch := f.address() + distance
	if distance > 0 {
		if where, ok := a.lineAt(f.fragment.section, branch-int64(field.Max&^3)+4, true); ok {
			p.addNote("it would fit just before %s, or anywhere from there to the branch", where)
		}
	} else if where, ok := a.lineAt(f.fragment.section, branch-int64(field.Min), false); ok {
		p.addNote("it would fit just before %s, or anywhere from there back to the branch", where)
	}
	return p
}

// relocate leaves a term to the linker. Unless keepSymbol is set, a plain local
// symbol gives way to its section and an offset.
func (f *fixup) relocate(kind elf.RelocType, t term, keepSymbol bool) {
	s := t.plus
	if s != nil && s.fragment != nil && !keepSymbol && s.yieldsToSection(t.number, f.fragment.section) {
		s, t.number = s.fragment.section.symbol, t.number+s.address()
	}
	if s != nil {
		s.relocated = true
	}
	section := f.fragment.section
	section.relocs = append(section.relocs, pendingReloc{s, uint32(f.address()), int32(t.number), kind})
}

func (s *symbol) yieldsToSection(addend int64, from *section) bool {
	home := s.fragment.section
	switch {
	case s.isExternal() || s.kind == elf.FuncSymbol || home.flags&elf.TLS != 0:
		return false
	case home.flags&elf.Merge != 0:
		return addend == 0 // the linker must know which entry is meant
	case home != from && (home.comdat || strings.HasPrefix(home.name, ".gnu.linkonce")):
		return s.isNameless() // the linker reports a named reference to a copy that it dropped
	}
	return true
}

func (s *symbol) isNameless() bool { return s.hidden || isTemporary(s.name) }

func (a *assembler) applyExplicit(r *explicitReloc) error {
	where, err := a.resolve(r.where, r.at)
	if err != nil {
		return err
	}
	section := r.fragment.section
	if s := where.plus; s != nil && s.fragment != nil {
		section, where.number, where.plus = s.fragment.section, where.number+s.address(), nil
	}
	if !where.isConstant() {
		return a.notComputable(r.at.span, where)
	}
	if where.number < 0 || where.number > int64(len(section.data))-int64(r.reloc.Size()) {
		return problemAt(r.at.span, "offset %#x is outside the contents of %s", where.number, section.name)
	}
	t, err := a.target(&r.fixup)
	if err != nil {
		return err
	}
	if t.minus != nil {
		return a.notComputable(r.at.span, t)
	}
	r.fragment, r.offset = section.fragments[0], uint32(where.number)
	r.relocate(r.reloc, t, t.plus != nil && !t.plus.isNameless())
	return nil
}

// finalRelocs returns a section's relocations by offset, once symbols have indexes.
func (s *section) finalRelocs() []elf.Reloc {
	byOffset := func(x, y pendingReloc) int { return int(x.offset) - int(y.offset) }
	if !slices.IsSortedFunc(s.relocs, byOffset) {
		slices.SortStableFunc(s.relocs, byOffset)
	}
	relocs := slices.Grow([]elf.Reloc(nil), len(s.relocs))
	for _, r := range s.relocs {
		index := elf.NoSymbol
		if r.symbol != nil {
			index = int(r.symbol.index) - 1
		}
		relocs = append(relocs, elf.Reloc{Offset: r.offset, Addend: r.addend, Symbol: index, Type: r.kind})
	}
	return relocs
}
