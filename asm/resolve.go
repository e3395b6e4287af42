package asm

import (
	"slices"

	"github.com/spukit/spukit/asm/internal/syntax"
)

// A term is a value reduced as far as what is known allows: plus - minus + number.
// Each symbol is nil, a place in a section, a common or undefined.
type term struct {
	number      int64
	plus, minus *symbol
}

func (t term) isConstant() bool { return t.plus == nil && t.minus == nil }

// maxChain bounds how many unknown values may wait on each other, and so the
// depth of the recursion that resolves them.
const maxChain = 100_000

// distance returns x - y, if that is known.
func distance(x, y *symbol) (n int64, known bool) {
	switch {
	case x == y:
		return 0, true
	case x.fragment == nil || y.fragment == nil:
		return 0, false
	case x.fragment == y.fragment:
		return x.offset - y.offset, true
	}
	return x.address() - y.address(), x.fragment.section == y.fragment.section && x.fragment.placed && y.fragment.placed
}

// resolveNow reduces a value with what has been read so far.
func (a *assembler) resolveNow(v value, at place) (term, error) {
	a.epoch++
	return a.resolve(v, at)
}

// resolve reduces a value. It remembers the values of equates until the epoch changes.
func (a *assembler) resolve(v value, at place) (term, error) {
	if v.isConstant() {
		return term{number: v.number}, nil
	}
	if a.chain >= maxChain {
		return term{}, problemAt(at.span, "this value depends on a chain of more than the limit of %d others", maxChain).fatal()
	}
	var t term
	var err error
	a.chain++
	if v.symbol != nil {
		t, err = a.resolveSymbol(v.symbol, at)
	} else {
		t, err = a.resolveOperation(v.operation, at)
	}
	a.chain--
	t.number += v.number
	return t, err
}

func (a *assembler) resolveSymbol(s *symbol, at place) (term, error) {
	if s.definition != equated && s.definition != lazy {
		return term{plus: s}, nil
	}
	e := s.equate
	if e.epoch == a.epoch {
		return e.resolved, nil
	}
	if e.resolving {
		return term{}, problemAt(at.span, "%s is defined in terms of itself", s.name)
	}
	if err := a.spend(1, at.span); err != nil {
		return term{}, err
	}
	e.resolving = true
	t, err := a.resolve(e.value, at)
	e.resolving = false
	switch {
	case err != nil:
		return term{}, err
	case t.isConstant() && !a.layingOut && s.definition == equated:
		e.value = constant(t.number)
	case t.minus == nil && t.plus != nil && t.plus.fragment != nil && (!s.hidden || !t.plus.weakTarget):
		// An alias of a place is a place itself, with its own binding.
		s.fragment, s.offset = t.plus.fragment, t.plus.offset+t.number
		if t.number == 0 {
			s.inherit(t.plus)
		}
		t = term{plus: s}
	}
	e.resolved, e.epoch = t, a.epoch
	return t, nil
}

func (a *assembler) resolveOperation(o *operation, at place) (term, error) {
	if err := a.spend(1, at.span); err != nil {
		return term{}, err
	}
	left, err := a.resolve(o.left, at)
	if err != nil {
		return term{}, err
	}
	right, err := a.resolve(o.right, at)
	if err != nil {
		return term{}, err
	}
	if left.isConstant() && right.isConstant() {
		n, warning := compute(o.operator, left.number, right.number)
		if warning != "" && !a.relaxing {
			a.warnAt(at, problemAt(at.span, "%s", warning))
		}
		return term{number: n}, nil
	}
	if t, ok := symbolic(o.operator, left, right); ok {
		return t, nil
	}
	return term{}, a.notComputable(at.span, left, right)
}

// symbolic does the arithmetic that works on addresses.
func symbolic(operator syntax.Kind, left, right term) (term, bool) {
	negated := term{-right.number, right.minus, right.plus}
	switch {
	case operator == syntax.Plus:
		return sum(left, right)
	case operator == syntax.Minus:
		return sum(left, negated)
	case isComparison(operator):
		if difference, ok := sum(left, negated); ok && difference.isConstant() {
			return term{number: -truth(compare(operator, difference.number, 0))}, true
		}
		// GNU as holds an address unequal to all it cannot measure, and macros rely on that.
		unrelated := left.plus == nil || right.plus == nil || left.plus.fragment == nil || right.plus.fragment == nil ||
			left.plus.fragment.section != right.plus.fragment.section
		if (operator == syntax.Equal || operator == syntax.NotEqual) && unrelated && left.isSettled() && right.isSettled() {
			return term{number: -truth(operator == syntax.NotEqual)}, true
		}
	case right.isConstant() && isIdentity(operator, right.number):
		return left, true
	case left.isConstant() && isIdentity(operator, left.number) && (operator == syntax.Star || operator == syntax.Or || operator == syntax.Xor):
		return right, true
	case (operator == syntax.Star || operator == syntax.And) && (left == term{} || right == term{}):
		return term{}, true
	}
	return term{}, false
}

func (t term) isSettled() bool {
	return t.minus == nil && (t.plus == nil || t.plus.definition != undefined)
}

func isIdentity(operator syntax.Kind, n int64) bool {
	if operator == syntax.Star || operator == syntax.Slash {
		return n == 1
	}
	return n == 0 && (operator == syntax.Or || operator == syntax.Xor || operator == syntax.ShiftLeft || operator == syntax.ShiftRight)
}

// sum adds two terms, cancelling the symbols whose distance is known.
func sum(x, y term) (term, bool) {
	number := x.number + y.number
	plus, minus := [2]*symbol{x.plus, y.plus}, [2]*symbol{x.minus, y.minus}
	for i := range plus {
		for j := range minus {
			if plus[i] == nil || minus[j] == nil {
				continue
			}
			if n, known := distance(plus[i], minus[j]); known {
				number, plus[i], minus[j] = number+n, nil, nil
			}
		}
	}
	if plus[0] == nil {
		plus[0], plus[1] = plus[1], nil
	}
	if minus[0] == nil {
		minus[0], minus[1] = minus[1], nil
	}
	return term{number, plus[0], minus[0]}, plus[1] == nil && minus[1] == nil
}

// notComputable explains why terms cannot be combined, or are not the constant that is needed.
func (a *assembler) notComputable(span syntax.Span, terms ...term) *problem {
	var address *symbol
	for _, t := range terms {
		for _, s := range []*symbol{t.plus, t.minus} {
			if s != nil && s.definition == undefined {
				return a.undefinedSymbol(span, s)
			} else if address == nil {
				address = s
			}
		}
	}
	if t := terms[0]; t.plus != nil && t.minus != nil && t.plus.fragment != nil && t.minus.fragment != nil {
		if from, to := t.minus.fragment.section, t.plus.fragment.section; from != to {
			return problemAt(span, "the distance from %s in %s to %s in %s is not known until the link", t.minus.name, from.name, t.plus.name, to.name)
		}
		return problemAt(span, "the distance from %s to %s is not known yet", t.minus.name, t.plus.name).
			note("the size of something between them, or before their subsection, is settled only at the end of the file")
	}
	p := problemAt(span, "%s is an address, which is not known until the link", address.name)
	if len(terms) > 1 {
		return p.note("one may add a constant to an address, subtract another of its section, or take its halves with @h and @l")
	}
	return p.note("a constant is needed here, such as the difference of two labels")
}

func (a *assembler) undefinedSymbol(span syntax.Span, s *symbol) *problem {
	if s.hidden {
		if a.layingOut {
			return problemAt(span, "there is no label %s: after this line", labelOf(s.name))
		}
		return problemAt(span, "%s lies ahead, and a constant is needed here", s.name)
	}
	p := problemAt(span, "%s is not defined", s.name)
	if looksLikeRegister(s.name) {
		p = problemAt(span, "%s is a register, not a value", s.name)
		return p.note("to name a register, set a symbol to its number: .set count, 7")
	}
	if !a.layingOut {
		p = problemAt(span, "%s is not defined before this line, and a constant is needed here", s.name)
	}
	return a.suggestSymbol(p, s.name)
}

func labelOf(reference string) string {
	if last := len(reference) - 1; reference[last] == 'f' {
		return reference[:last]
	}
	return reference
}

func (a *assembler) suggestSymbol(p *problem, name string) *problem {
	// A search costs as much as the table is long, so there is a budget for them.
	if a.suggestionWork += len(a.symbols); a.suggestionWork > maxSuggestionWork {
		return p
	}
	var names []string
	for _, s := range a.symbols {
		if s.definition != undefined && !s.hidden {
			names = append(names, s.name)
		}
	}
	p.addSuggestion(name, slices.Values(names))
	return p
}

// constantOf returns a value that must be known now.
func (a *assembler) constantOf(v value, span syntax.Span) (int64, error) {
	if v.isConstant() {
		return v.number, nil
	}
	t, err := a.resolveNow(v, a.place(span))
	if err == nil && !t.isConstant() {
		err = a.notComputable(span, t)
	}
	return t.number, err
}

// constantOperand returns the value of the statement's operand i, which must be known now.
func (a *assembler) constantOperand(i int) (int64, error) {
	if i >= len(a.operands) {
		return 0, a.missingOperand()
	}
	v, err := a.value(&a.operands[i])
	if err != nil {
		return 0, err
	}
	return a.constantOf(v, a.span(&a.operands[i]))
}

// boundedOperand is constantOperand for a value from 0 to most.
func (a *assembler) boundedOperand(i int, what string, most int64) (int64, error) {
	n, err := a.constantOperand(i)
	if err == nil && (n < 0 || n > most) {
		err = problemAt(a.span(&a.operands[i]), "%d does not fit %s (0 to %d)", n, what, most)
	}
	return n, err
}

// optionalOperand is constantOperand for an operand that may be left out.
func (a *assembler) optionalOperand(i int, otherwise int64) (int64, error) {
	if !a.has(i) {
		return otherwise, nil
	}
	return a.constantOperand(i)
}

func (a *assembler) has(i int) bool { return i < len(a.operands) && !a.operands[i].Empty }
