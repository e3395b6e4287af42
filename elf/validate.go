package elf

import (
	"errors"
	"fmt"
)

// Validate checks that every index in the object refers to something and that
// every relocation lies inside its section. Objects that were read from a file
// have passed it.
func (o *Object) Validate() error {
	if o == nil {
		return errors.New("there is no object")
	}
	if err := o.validate(); err != nil {
		return fmt.Errorf("%s: %w", o.Name, err)
	}
	return nil
}

func (o *Object) validate() error {
	for i := range o.Symbols {
		s := &o.Symbols[i]
		if s.Section < Common || s.Section >= len(o.Sections) {
			return fmt.Errorf("symbol %q is in section %d of %d", s.Name, s.Section, len(o.Sections))
		}
	}
	for i := range o.Sections {
		if err := o.validateSection(&o.Sections[i]); err != nil {
			return fmt.Errorf("section %q: %w", o.Sections[i].Name, err)
		}
	}
	for _, g := range o.Groups {
		if g.Signature < 0 || g.Signature >= len(o.Symbols) {
			return fmt.Errorf("a group is named by symbol %d of %d", g.Signature, len(o.Symbols))
		}
		for _, member := range g.Sections {
			if member < 0 || member >= len(o.Sections) {
				return fmt.Errorf("group %q holds section %d of %d", o.SymbolName(g.Signature), member, len(o.Sections))
			}
		}
	}
	return nil
}

func (o *Object) validateSection(s *Section) error {
	if s.Align&(s.Align-1) != 0 {
		return fmt.Errorf("alignment %d is not a power of two", s.Align)
	}
	if s.Type == NoBits && len(s.Data) > 0 {
		return fmt.Errorf("a NOBITS section has %d bytes of data", len(s.Data))
	}
	if s.Flags&LinkOrder != 0 && (s.Link < 0 || s.Link >= len(o.Sections)) {
		return fmt.Errorf("linked to section %d of %d", s.Link, len(o.Sections))
	}
	for _, r := range s.Relocs {
		switch {
		case int(r.Type) >= len(relocRules):
			return fmt.Errorf("unknown relocation type %d at offset %#x", r.Type, r.Offset)
		case r.Symbol < NoSymbol || r.Symbol >= len(o.Symbols):
			return fmt.Errorf("%v at offset %#x refers to symbol %d of %d", r.Type, r.Offset, r.Symbol, len(o.Symbols))
		case uint64(r.Offset)+uint64(r.Type.Size()) > uint64(len(s.Data)):
			return fmt.Errorf("%v at offset %#x lies outside the section's %d bytes", r.Type, r.Offset, len(s.Data))
		}
	}
	return nil
}
