package asm

import (
	"strconv"
	"strings"

	"github.com/spukit/spukit/asm/internal/syntax"
	"github.com/spukit/spukit/elf"
)

// This file reads the flags, type and group of a .section directive.

func (a *assembler) checkAttributes(r sectionRequest, span syntax.Span) error {
	known, isKnown := findKnownSection(r.name)
	old := a.sectionsByKey[r.sectionKey]
	if old == nil {
		if isKnown && r.group == "" && !strings.HasPrefix(r.name, ".note") && (known.conflicts(r.flags) || r.kind != 0 && r.kind != known.kind && known.kind < elf.InitArray) {
			a.warn(problemAt(span, "these are not the usual attributes of %s", r.name))
		}
		return nil
	}
	changed := r.flags != 0 && (r.flags|known.flags != old.flags|known.flags || r.flags&elf.Merge != 0 && r.entrySize != old.entrySize) ||
		r.kind != 0 && r.kind != old.kind && known.kind < elf.InitArray
	if !changed {
		return nil
	}
	p := problemAt(span, "section %s already has other attributes, which it keeps", r.name)
	if old.openedAt.origin != nil {
		p.addNote("it is first named at %v", old.openedAt)
	}
	if isKnown {
		a.warn(p)
		return nil
	}
	return p
}

var sectionFlagLetters = map[byte]elf.SectionFlags{
	'a': elf.Alloc, 'w': elf.Write, 'x': elf.Exec, 'M': elf.Merge, 'S': elf.Strings,
	'T': elf.TLS, 'e': elf.Exclude, 'o': elf.LinkOrder, 'R': elf.Retain,
	'G': groupFlag, '?': 0,
}

// groupFlag is ELF's SHF_GROUP, which package elf sets by itself.
const groupFlag elf.SectionFlags = 0x200

var sectionTypeNames = map[string]elf.SectionType{
	"progbits": elf.ProgBits, "nobits": elf.NoBits, "note": elf.Note,
	"init_array": elf.InitArray, "fini_array": elf.FiniArray, "preinit_array": elf.PreinitArray,
}

func parseSectionFlags(letters string, span syntax.Span) (flags elf.SectionFlags, err error) {
	for letters != "" {
		size := 1
		if flag, ok := sectionFlagLetters[letters[0]]; ok {
			flags |= flag
		} else {
			digits := "0123456789"
			if strings.HasPrefix(letters, "0x") {
				digits += "xabcdefABCDEF"
			}
			size = len(letters) - len(strings.TrimLeft(letters, digits))
			n, err := strconv.ParseUint(letters[:size], 0, 32)
			if err != nil {
				return 0, problemAt(span, "unknown section flag %q (a, w, x, M, S, G, T, R, e, o or ?)", letters[:1])
			}
			flags |= elf.SectionFlags(n)
		}
		letters = letters[size:]
	}
	return flags, nil
}

func (a *assembler) readAttributes(r *sectionRequest, fields *fieldReader) (err error) {
	flagsSpan := fields.spans[0]
	letters, quoted := unquoteField(fields.next())
	if !quoted {
		return problemAt(flagsSpan, `expected the section's flags in quotes, such as "ax"`)
	}
	if r.flags, err = parseSectionFlags(letters, flagsSpan); err != nil {
		return err
	}
	if text := fields.peek(); text != "" && strings.IndexByte(`@%"`, text[0]) >= 0 {
		if r.kind, err = parseSectionType(text, fields.spans[0]); err != nil {
			return err
		}
		fields.next()
	}
	if r.flags&elf.Merge != 0 && !fields.more() {
		a.warn(problemAt(flagsSpan, "the flag M needs the size of an entry after the type, so it is dropped"))
		r.flags &^= elf.Merge
	} else if r.flags&elf.Merge != 0 {
		size, err := fields.number("the size of an entry", 1<<31-1)
		if r.entrySize = uint32(size); err != nil {
			return err
		}
	}
	if r.flags&elf.LinkOrder != 0 {
		if r.linkedTo, err = fields.name("the symbol that the flag o links to"); err != nil {
			return err
		}
	}
	if r.flags&groupFlag != 0 {
		if r.group, err = fields.name("the name of the group"); err != nil {
			return err
		}
		r.comdat = fields.accept("comdat") || strings.HasPrefix(r.name, ".gnu.linkonce")
	} else if strings.Contains(letters, "?") {
		r.group, r.comdat = a.fragment.section.group, a.fragment.section.comdat
	}
	r.flags &^= groupFlag
	r.retained = r.flags&elf.Retain != 0
	if fields.accept("unique") {
		r.unique, err = fields.number("a unique section's number", 1<<32-2)
		r.unique++
	}
	return err
}

func parseSectionType(text string, span syntax.Span) (elf.SectionType, error) {
	name := strings.Trim(text, `@%" `)
	if kind, ok := sectionTypeNames[name]; ok {
		return kind, nil
	}
	// The low numbers are for the tables that the assembler itself writes.
	n, err := strconv.ParseUint(name, 0, 32)
	if kind := elf.SectionType(n); err == nil && (kind == elf.ProgBits || kind == elf.Note || kind == elf.NoBits || kind >= elf.InitArray && kind <= elf.PreinitArray || n > 19) {
		return kind, nil
	}
	return 0, problemAt(span, "unknown section type %s (@progbits, @nobits, @note, @init_array, @fini_array or @preinit_array)", text)
}
