package asm

import (
	"bytes"
	"slices"

	"github.com/spukit/spukit/elf"
)

// A section's contents are its subsections in order, and a subsection is a
// chain of fragments. A fragment is known bytes, then perhaps a tail whose size
// depends on what has not been read yet: ".space end-start", ".uleb128 2f-1f",
// or an alignment at an address that is not known. Most sections need no tail,
// and are one fragment whose bytes go into the object as they are.

type subsection struct {
	section   *section
	number    int64
	fragments []*fragment
	rows      []lineRow
}

type fragment struct {
	section *section
	data    []byte
	zeros   int64 // in place of data, in a section without contents
	tail    *tail
	marks   []lineMark
	address int64 // from the start of the section
	placed  bool  // address is known
}

func (f *fragment) size() int64 { return int64(len(f.data)) + f.zeros }

// A location is a byte of a fragment.
type location struct {
	fragment *fragment
	offset   int64
}

func (l location) address() int64 { return l.fragment.address + l.offset }

func (a *assembler) here() location { return location{a.fragment, a.fragment.size()} }

func (s *section) subsection(number int64) *subsection {
	sub := s.subsections[number]
	if sub == nil {
		sub = &subsection{section: s, number: number, fragments: []*fragment{{section: s, placed: number == 0}}}
		s.subsections[number] = sub
	}
	return sub
}

// enter directs output to a subsection.
func (a *assembler) enter(sub *subsection) {
	a.subsection, a.fragment = sub, sub.fragments[len(sub.fragments)-1]
}

// claim counts bytes against the limit on an object's size.
func (a *assembler) claim(s *section, size int64) error {
	if s == a.structSection {
		return nil
	}
	if size > maxObjectSize-a.objectSize {
		return tooLarge(a.statementSpan())
	}
	a.objectSize += size
	return nil
}

func (a *assembler) emit(data []byte) error {
	f := a.fragment
	if err := a.claim(f.section, int64(len(data))); err != nil {
		return err
	}
	if f.section.kind == elf.NoBits {
		f.zeros += int64(len(data))
		return a.requireZeros(data)
	}
	if cap(f.data)-len(f.data) < len(data) {
		f.data = slices.Grow(f.data, max(len(data), min(len(f.data), int(maxObjectSize-a.objectSize))))
	}
	f.data = append(f.data, data...)
	return nil
}

// emitRepeated emits a pattern count times. A nil pattern is one zero byte.
func (a *assembler) emitRepeated(pattern []byte, count int64) error {
	f := a.fragment
	size := min(count, 1<<40) * int64(max(len(pattern), 1))
	if err := a.claim(f.section, size); err != nil {
		return err
	}
	if f.section.kind == elf.NoBits {
		f.zeros += size
		return a.requireZeros(pattern)
	}
	f.data = appendRepeated(f.data, pattern, size)
	return nil
}

// appendRepeated appends size bytes of a pattern.
func appendRepeated(data, pattern []byte, size int64) []byte {
	start := len(data)
	data = append(data, make([]byte, size)...)
	if fill := data[start:]; !allZero(pattern) {
		for done := copy(fill, pattern); done < len(fill); done *= 2 {
			copy(fill[done:], fill[:done])
		}
	}
	return data
}

func allZero(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }

func (a *assembler) requireZeros(data []byte) error {
	if allZero(data) {
		return nil
	}
	return a.noContents()
}

func (a *assembler) noContents() error {
	if a.fragment.section == a.structSection {
		return problemAt(a.statementSpan(), "after .struct or .offset there can be only labels and space").note("go back to a section with .text or .data")
	}
	return problemAt(a.statementSpan(), "section %s has no contents, so it can hold only zeros", a.fragment.section.name).note("put code in .text and values in .data")
}

// emitTail emits a tail's bytes if its size is known, and otherwise ends the fragment with it.
func (a *assembler) emitTail(t tail) error {
	f := a.fragment
	t.at = a.place(a.statementSpan())
	if f.section.kind == elf.NoBits {
		if t.kind == ulebTail || t.kind == slebTail || !allZero(t.pattern) {
			return a.noContents()
		}
	}
	if f.placed || t.kind != alignTail && t.kind != orgTail {
		a.epoch++
		size, err := a.measure(&t, f)
		if err == nil {
			return a.settleTail(&t, size)
		}
		if f.section == a.structSection || t.amount.isConstant() || asProblem(err).stops {
			return err
		}
	}
	f.tail = new(t)
	a.fragment = &fragment{section: f.section}
	a.subsection.fragments = append(a.subsection.fragments, a.fragment)
	a.spendIfExpanded(2 * tailWork) // one that waits for a later symbol takes that long
	return a.spend(tailWork, t.at.span)
}

func (a *assembler) settleTail(t *tail, size int64) error {
	f := a.fragment
	if err := a.claim(f.section, size); err != nil {
		return err
	}
	t.size = size
	if f.section.kind == elf.NoBits {
		f.zeros += size
		return nil
	}
	var err error
	f.data, err = a.appendTail(f.data, t)
	return err
}
