package link

import (
	"cmp"
	"math/bits"

	"github.com/spukit/spukit/elf/link/internal/script"
)

// A value is what a script's expression gives: an address, which may belong to
// a section, or a plain number. Inside an output section a plain number that is
// assigned counts from that section's start.
type value struct {
	n       uint64
	out     *output // nil for a number or an absolute address
	address bool
}

func number(n uint64) value { return value{n: n} }

func truth(b bool) value {
	if b {
		return number(1)
	}
	return number(0)
}

// An assignedValue is a script's definition of a symbol.
type assignedValue struct {
	value
	pass     int            // the last that set it
	provider *script.Action // the PROVIDE that defines it, if one does
}

// evaluate computes an expression with what is known so far. The layout is
// repeated until nothing moves, so what lies ahead has the last pass's value.
func (p *layoutPass) evaluate(e *script.Expr) value {
	switch e.Kind {
	case script.Number:
		return number(e.Number)
	case script.Symbol:
		return p.symbolValue(e)
	case script.Unary:
		v := p.evaluate(e.Args[0])
		switch e.Text {
		case "-":
			v.n = -v.n
		case "~":
			v.n = ^v.n
		case "!":
			v = truth(v.n == 0)
		}
		return v
	case script.Binary:
		return p.binary(e, e.Text, p.evaluate(e.Args[0]), p.evaluate(e.Args[1]))
	case script.Conditional:
		if p.evaluate(e.Args[0]).n != 0 {
			return p.evaluate(e.Args[1])
		}
		return p.evaluate(e.Args[2])
	default:
		return p.call(e)
	}
}

func (p *layoutPass) here() value {
	return value{n: p.dot, out: cmp.Or(p.current, p.previous), address: true}
}

func (p *layoutPass) symbolValue(e *script.Expr) value {
	if e.Text == "." {
		return p.here()
	}
	s := p.symbols.byName[e.Text]
	switch {
	case s != nil && s.state == scripted && (s.assigned.pass == p.number || s.file == nil):
		v := s.assigned.value
		v.address = v.out != nil
		return v
	case s == nil || s.file == nil:
		p.fail(e.Pos, "undefined symbol `%s' in an expression", e.Text)
	case s.section == nil:
		return number(uint64(s.value))
	case s.section.discarded:
		p.fail(e.Pos, "`%s' is in %v, which is discarded", e.Text, s.section)
	default:
		return value{n: uint64(target{section: s.section, value: s.value}.address(0)), out: s.section.out, address: true}
	}
	return value{}
}

func (p *layoutPass) binary(e *script.Expr, op string, a, b value) value {
	// Inside a section, arithmetic on one of its addresses and a number works on the offset.
	result := value{address: a.address != b.address || a.address && a.out != b.out}
	if a.address != b.address {
		result.out = cmp.Or(a.out, b.out)
	}
	var base uint64
	if p.current != nil && result.out != nil {
		if base = uint64(result.out.addr); a.address {
			a.n -= base
		} else {
			b.n -= base
		}
	}
	if holds, ok := compare(op, a.n, b.n); ok {
		return truth(holds)
	}
	if (op == "/" || op == "%") && b.n == 0 {
		p.fail(e.Pos, "division by zero")
		return value{}
	}
	result.n = base + arithmetic(op, a.n, b.n)
	return result
}

func compare(op string, a, b uint64) (holds, ok bool) {
	switch op {
	case "==":
		return a == b, true
	case "!=":
		return a != b, true
	case "<":
		return a < b, true
	case "<=":
		return a <= b, true
	case ">":
		return a > b, true
	case ">=":
		return a >= b, true
	case "&&":
		return a != 0 && b != 0, true
	case "||":
		return a != 0 || b != 0, true
	default:
		return false, false
	}
}

func arithmetic(op string, a, b uint64) uint64 {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return uint64(int64(a) / int64(b))
	case "%":
		return uint64(int64(a) % int64(b))
	case "&":
		return a & b
	case "|":
		return a | b
	case "^":
		return a ^ b
	case "<<":
		return a << (b % 64)
	case ">>":
		return a >> (b % 64)
	case "MAX":
		return max(a, b)
	case "MIN":
		return min(a, b)
	default:
		return roundUp(a, b)
	}
}

// roundUp is like alignUp for a step that need not be a power of two.
func roundUp(n, step uint64) uint64 {
	if step <= 1 {
		return n
	}
	return (n + step - 1) / step * step
}

func (p *layoutPass) call(e *script.Expr) value {
	var args []value
	for _, arg := range e.Args {
		args = append(args, p.evaluate(arg))
	}
	switch e.Text {
	case "ABSOLUTE":
		return value{n: args[0].n, address: true}
	case "ALIGN", "BLOCK", "NEXT", "MAX", "MIN":
		if len(args) == 2 {
			return p.binary(e, e.Text, args[0], args[1])
		}
		v := p.here()
		v.n = roundUp(v.n, args[0].n)
		return v
	case "DATA_SEGMENT_ALIGN":
		return value{n: roundUp(p.dot, args[0].n) + p.dot%max(args[0].n, 1), address: true}
	case "DATA_SEGMENT_END", "DATA_SEGMENT_RELRO_END":
		return args[len(args)-1]
	case "SEGMENT_START":
		if addr, ok := p.SectionStart[e.Name]; ok {
			return number(uint64(addr))
		}
		return args[0]
	case "LOG2CEIL":
		return number(uint64(bits.Len64(max(args[0].n, 1) - 1)))
	case "CONSTANT":
		return number(uint64(pageSizeUnless(p.WritableText)))
	case "SIZEOF_HEADERS":
		return number(uint64(p.headersSize()))
	case "DEFINED":
		s := p.symbols.byName[e.Name]
		return truth(s != nil && (s.file != nil || s.state == scripted && s.assigned.pass == p.number))
	case "ORIGIN", "LENGTH":
		return p.askRegion(e)
	default:
		return p.askSection(e)
	}
}

func (p *layoutPass) askRegion(e *script.Expr) value {
	switch r := p.region(e.Name); {
	case r == nil:
		p.fail(e.Pos, "MEMORY has no region %s", e.Name)
		return value{}
	case e.Text == "ORIGIN":
		return value{n: r.origin, address: true}
	default:
		return number(r.length)
	}
}

func (p *layoutPass) askSection(e *script.Expr) value {
	switch o := p.outputsByName[e.Name]; {
	case o == nil:
		p.fail(e.Pos, "the layout has no section %s", e.Name)
		return value{}
	case e.Text == "ADDR":
		return value{n: uint64(o.addr), out: o, address: true}
	case e.Text == "LOADADDR":
		return value{n: uint64(o.loadAddr), address: true}
	case e.Text == "SIZEOF":
		return number(uint64(o.size))
	default:
		return number(uint64(o.align))
	}
}
