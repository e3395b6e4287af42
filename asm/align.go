package asm

import (
	"strings"

	"github.com/spukit/spukit/asm/internal/syntax"
	"github.com/spukit/spukit/elf"
)

// This file moves the location counter: .org and the alignments.

func (a *assembler) org() error {
	fill, err := a.optionalOperand(1, 0)
	if err != nil {
		return err
	}
	return a.moveTo(&a.operands[0], byte(fill))
}

func (a *assembler) moveTo(target *syntax.Operand, fill byte) error {
	v, err := a.value(target)
	if err != nil {
		return err
	}
	if a.fragment.section == a.structSection {
		a.fragment.zeros, err = a.constantOf(v, a.span(target))
		return err
	}
	return a.emitTail(tail{kind: orgTail, amount: v, pattern: []byte{fill}})
}

const maxAlignmentPower = 31

func (a *assembler) byteAlignment(i int) (int64, error) {
	n, err := a.boundedOperand(i, "an alignment in bytes", 1<<maxAlignmentPower)
	if err == nil && n&(n-1) != 0 {
		err = problemAt(a.span(&a.operands[i]), "the alignment %d is not a power of two", n)
	}
	return n, err
}

// alignToBytes makes the handler of ".balign bytes[, fill[, most]]".
func alignToBytes(patternSize int) handler {
	return func(a *assembler) error {
		if !a.has(0) {
			return nil
		}
		boundary, err := a.byteAlignment(0)
		if err != nil {
			return err
		}
		return a.align(max(boundary, 1), patternSize)
	}
}

// alignToPower makes the handler of ".p2align power[, fill[, most]]".
func alignToPower(patternSize int, otherwise int64) handler {
	return func(a *assembler) error {
		power, err := a.optionalOperand(0, otherwise)
		if err != nil {
			return err
		}
		if power < 0 || power > maxAlignmentPower {
			return problemAt(a.span(&a.operands[0]), "%d does not fit the power of two to align to (0 to %d)", power, maxAlignmentPower).
				note(".balign takes a number of bytes")
		}
		if power == 16 && a.has(0) && strings.HasSuffix(strings.ToLower(a.head.In(a.text)), ".align") {
			a.warn(problemAt(a.span(&a.operands[0]), "this aligns to 65536 bytes, since .align takes a power of two").note("for 16 bytes, write .align 4 or .balign 16"))
		}
		return a.align(1<<power, patternSize)
	}
}

func (a *assembler) align(boundary int64, patternSize int) error {
	t := tail{boundary: boundary}
	var err error
	if a.has(1) {
		if t.pattern, err = a.fillOperand(1, patternSize); err != nil {
			return err
		}
	}
	if t.most, err = a.optionalOperand(2, 0); err != nil {
		return err
	}
	t.most = max(t.most, 0)
	return a.alignTo(t)
}

func (a *assembler) alignTo(t tail) error {
	s := a.fragment.section
	if t.boundary > s.alignment {
		s.alignment, s.alignedAt = t.boundary, a.place(a.statementSpan())
	}
	if t.boundary == 1 {
		return nil
	}
	if s.kind == elf.NoBits && !allZero(t.pattern) {
		a.warn(problemAt(a.statementSpan(), "section %s has no contents, so the fill is ignored", s.name))
		t.pattern = nil
	}
	if t.pattern == nil && (s.flags&elf.Exec == 0 || s.kind == elf.NoBits) {
		t.pattern = []byte{0}
	}
	return a.emitTail(t)
}
