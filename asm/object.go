package asm

import (
	"fmt"

	"github.com/spukit/spukit/elf"
)

// settleSymbols makes a section's name, if it means nothing else by the end of the source, stand for its start.
func (a *assembler) settleSymbols() {
	for _, s := range a.symbols {
		if s.definition != undefined || s.declared {
			continue
		}
		if section := a.sectionsByKey[sectionKey{name: s.name}]; section != nil {
			s.definition, s.hidden, s.equate = equated, true, &equate{value: value{symbol: section.symbol}}
		}
	}
}

// object settles the fixups and builds the tables.
func (a *assembler) object() *elf.Object {
	a.epoch++
	for _, s := range a.symbols {
		// A faulty equate is reported once, here, and then counts as zero.
		if s.equate != nil && !s.hidden && !a.stopped {
			if _, err := a.resolve(value{symbol: s}, s.defined); err != nil {
				a.failAt(s.defined, err)
				s.equate = &equate{}
			}
		}
	}
	a.applyFixups()
	if a.stopped {
		return nil
	}
	object := &elf.Object{Sections: make([]elf.Section, len(a.sections))}
	a.addSymbols(object)
	for i, s := range a.sections {
		object.Sections[i] = elf.Section{
			Name: s.name, Type: s.kind, Flags: s.flags, Align: uint32(s.alignment), EntSize: s.entrySize,
			Data: s.data, Relocs: s.finalRelocs(), Link: a.linkedSection(s),
		}
		if s.kind == elf.NoBits {
			object.Sections[i].Zeros = uint32(s.paddedSize)
		}
	}
	a.addGroups(object)
	return object
}

func (a *assembler) linkedSection(s *section) int {
	if s.linkedTo == "" {
		return 0
	}
	if target := a.symbolsByName[s.linkedTo]; target != nil && target.fragment != nil {
		return target.fragment.section.index
	}
	if target := a.sectionsByKey[sectionKey{name: s.linkedTo}]; target != nil {
		return target.index
	}
	a.failAt(s.openedAt, problemAt(s.openedAt.span, "section %s is linked to %s, which is not defined", s.name, s.linkedTo))
	return 0
}

func (a *assembler) addSymbols(object *elf.Object) {
	object.Symbols = make([]elf.Symbol, 0, len(a.fileNames)+len(a.sections)+len(a.symbols)/2)
	for _, name := range a.fileNames {
		object.Symbols = append(object.Symbols, elf.Symbol{Name: name, Section: elf.Absolute, Type: elf.FileSymbol})
	}
	for _, s := range a.sections {
		object.Symbols = append(object.Symbols, elf.Symbol{Section: s.index, Type: elf.SectionSymbol})
		s.symbol.index = int32(len(object.Symbols))
	}
	for _, s := range a.symbols {
		if a.isListed(s) {
			a.addSymbol(object, s)
		}
	}
	for _, section := range a.sections {
		for _, r := range section.relocs {
			if s := r.symbol; s != nil && s.index == 0 {
				s.name = fmt.Sprintf(".L%d\x02", len(object.Symbols)) // no source can spell it
				a.addSymbol(object, s)
			}
		}
	}
}

// isListed reports whether a named symbol belongs in the symbol table.
func (a *assembler) isListed(s *symbol) bool {
	switch {
	case s.relocated:
		return true
	case s.hidden:
		return false
	case s.definition == undefined:
		return s.binding != elf.Weak && (s.declared || !s.weakTarget) || s.referenced
	case s.equate != nil && s.fragment == nil && !s.finalValue().isConstant():
		return false // an alias of something that is not here
	}
	return s.isExternal() || a.options.KeepLocals || !isTemporary(s.name)
}

// finalValue returns what an equate has been resolved to.
func (s *symbol) finalValue() term {
	if s.equate.value.isConstant() {
		return term{number: s.equate.value.number}
	}
	return s.equate.resolved
}

func (a *assembler) addSymbol(object *elf.Object, s *symbol) {
	entry := elf.Symbol{Name: s.name, Bind: s.binding, Type: s.kind, Visibility: s.visibility}
	switch {
	case s.fragment != nil:
		entry.Section, entry.Value = s.fragment.section.index, uint32(s.address())
		if s.fragment.section.flags&elf.TLS != 0 {
			entry.Type = elf.TLSSymbol
		}
	case s.definition == common:
		entry.Section, entry.Value, entry.Bind = elf.Common, uint32(s.extra.alignment), elf.Global
	case s.definition != undefined:
		entry.Section, entry.Value = elf.Absolute, uint32(s.finalValue().number)
	case s.binding == elf.Weak || s.weakTarget && !s.referenced && !s.declared:
		entry.Section, entry.Bind = elf.Undefined, elf.Weak
	default:
		entry.Section, entry.Bind = elf.Undefined, elf.Global
	}
	if s.extra != nil {
		size, err := a.resolve(s.extra.size, s.extra.sizedAt)
		if err == nil && !size.isConstant() {
			err = a.notComputable(s.extra.sizedAt.span, size)
		}
		if err != nil {
			a.failAt(s.extra.sizedAt, err)
		}
		entry.Size = uint32(size.number)
	}
	object.Symbols = append(object.Symbols, entry)
	s.index = int32(len(object.Symbols))
}

func (a *assembler) addGroups(object *elf.Object) {
	byName := map[string]int{}
	for _, section := range a.sections {
		if section.group == "" {
			continue
		}
		i, seen := byName[section.group]
		if !seen {
			i, byName[section.group] = len(object.Groups), len(object.Groups)
			signature := a.symbolsByName[section.group]
			if signature == nil || signature.index == 0 {
				signature = &symbol{name: section.group, definition: label, fragment: section.fragments[0]}
				a.addSymbol(object, signature)
			}
			object.Groups = append(object.Groups, elf.Group{Signature: int(signature.index) - 1})
		}
		group := &object.Groups[i]
		group.Comdat, group.Sections = group.Comdat || section.comdat, append(group.Sections, section.index)
	}
}
