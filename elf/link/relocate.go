package link

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/diag"
)

// relocator patches the copies of the input sections.
type relocator struct {
	*linker
	missing   map[*symbol]int // the message that reports each undefined symbol
	placement []byte          // the contents of elf.PlacementSection
	ambiguous bool            // some address in it needs its record
}

// relocate applies a section's relocations to data, its bytes in the output.
func (r *relocator) relocate(s *section, data []byte) {
	for i := range s.Relocs {
		reloc := &s.Relocs[i]
		t := s.file.target(reloc.Symbol)
		field := data[reloc.Offset:]
		switch {
		case reloc.Type.IsHostAddress() || reloc.Type == elf.RelocNone:
		case t.isDiscarded():
			r.referToDiscarded(s, reloc, t, field)
		case t.isUndefined() && t.global.user != nil && !r.tolerateUndefined(s, reloc.Offset, t.global):
		case reloc.Type == elf.RelocAddPIC:
			if t.isUndefined() {
				dropPICBase(field)
			}
		case t.section != nil && t.section.out.name == hostSection && s.Flags&elf.Alloc != 0:
			r.errorf(s.placeAt(reloc.Offset), "%v refers to `%s' in %s, which is not in local store; use @ppu",
				reloc.Type, s.file.SymbolName(reloc.Symbol), hostSection)
		default:
			value := t.address(reloc.Addend)
			if stub := r.stubFor(s, reloc, t); stub != nil {
				value = stub.addr()
			}
			if err := reloc.Type.Apply(field, value, s.addr()+reloc.Offset); err != nil {
				r.reportRange(s, reloc, err)
			}
		}
		if s.out.name == ".debug_line" && reloc.Type == elf.RelocAddr32 && t.section != nil && t.section.Flags&elf.Alloc != 0 {
			r.notePlacement(s.offset+reloc.Offset, field, t)
		}
	}
}

// notePlacement records which code an address in the line table means.
func (r *relocator) notePlacement(offset uint32, field []byte, t target) {
	where := uint32(elf.DiscardedCode)
	if !t.isDiscarded() {
		where = uint32(t.overlay())
	}
	for _, word := range []uint32{offset, binary.BigEndian.Uint32(field), where} {
		r.placement = binary.BigEndian.AppendUint32(r.placement, word)
	}
	r.ambiguous = r.ambiguous || where != 0
}

func (r *relocator) addPlacement(contents *elf.Object) {
	if r.ambiguous {
		contents.Sections = append(contents.Sections, elf.Section{Name: elf.PlacementSection, Type: elf.ProgBits, Align: 4, Data: r.placement})
	}
}

// dropPICBase turns "a rt,ra,rb" into "ai rt,ra,0", so that a null pointer stays null.
func dropPICBase(field []byte) {
	const ai, registers = 0x1c000000, 0x3fff
	binary.BigEndian.PutUint32(field, ai|binary.BigEndian.Uint32(field)&registers)
}

// referToDiscarded lets descriptions of code outlive it, but nothing else.
func (r *relocator) referToDiscarded(s *section, reloc *elf.Reloc, t target, field []byte) {
	if s.Flags&elf.Alloc != 0 && s.Name != ".eh_frame" && s.Name != ".gcc_except_table" {
		r.errorf(s.placeAt(reloc.Offset), "reference to `%s' in %v, which is discarded", s.file.SymbolName(reloc.Symbol), t.section)
		return
	}
	var nowhere uint32
	if s.Name == ".debug_ranges" || s.Name == ".debug_loc" {
		nowhere = 1 // two zeros would end the list
	}
	_ = reloc.Type.Apply(field, nowhere, 0) // these fit any field
}

// maxReferences bounds the further uses that are listed for an undefined symbol.
const maxReferences = 3

// tolerateUndefined reports a use of an undefined symbol, and whether the link goes on with 0 for it.
func (r *relocator) tolerateUndefined(s *section, offset uint32, missing *symbol) bool {
	if first, ok := r.missing[missing]; ok {
		if first < len(r.messages) && len(r.messages[first].Notes) < maxReferences {
			d := &r.messages[first]
			d.Notes = append(d.Notes, diag.Note{Place: s.placeAt(offset), Message: "also used here"})
		}
		return r.AllowUndefined
	}
	r.missing[missing] = len(r.messages)
	d := diag.Diagnostic{ID: "undefined-symbol", Message: fmt.Sprintf("undefined reference to `%s'", missing.name)}
	if r.AllowUndefined {
		d.Severity = diag.Warning
	}
	if len(r.missing) <= maxMessages {
		d.Place, d.Notes = s.placeAt(offset), r.explainUndefined(missing.name, s.file)
	}
	r.report(d)
	return r.AllowUndefined
}

// explainUndefined looks for the likely cause: a missing .global or INSERT, or a slip of the finger.
func (l *linker) explainUndefined(name string, user *file) []diag.Note {
	if name == "__stack" || name == "_end" {
		return []diag.Note{{Message: `the default script defines it; to add to that script and not replace it, put "INSERT AFTER .text" after SECTIONS`}}
	}
	for _, f := range l.files {
		for i := range f.Symbols {
			if s := &f.Symbols[i]; s.Name == name && s.Bind == elf.Local && s.Type != elf.FileSymbol {
				return []diag.Note{{Place: f.placeOf(s), Message: fmt.Sprintf("it is defined here, but not global; add \".global %s\"", name)}}
			}
		}
	}
	known := maps.Clone(l.symbols.byName)
	maps.DeleteFunc(known, func(_ string, s *symbol) bool { return s.state == undefined })
	for i := range user.Symbols {
		if s := &user.Symbols[i]; s.Bind == elf.Local && s.Section >= 0 && s.Name != "" {
			known[s.Name] = nil
		}
	}
	if near := diag.Nearest(name, maps.Keys(known)); near != "" {
		return []diag.Note{{Message: fmt.Sprintf("did you mean `%s'?", near)}}
	}
	return nil
}

func (r *relocator) reportRange(s *section, reloc *elf.Reloc, err error) {
	what := "the value of"
	if reloc.Type.Relative() {
		what = "the distance to"
	}
	var e *elf.RangeError
	if errors.As(err, &e) {
		err = fmt.Errorf("%s `%s' is %d, but %v holds only %d to %d", what, s.file.SymbolName(reloc.Symbol), e.Value, e.Type, e.Min, e.Max)
	}
	r.report(diag.Diagnostic{ID: "relocation-range", Place: s.placeAt(reloc.Offset), Message: err.Error()})
}
