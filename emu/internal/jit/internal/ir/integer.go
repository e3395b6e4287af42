package ir

import (
	"math/bits"

	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
)

// The operations on integers give no value if an argument is none, so a caller need not ask.

// Int returns a constant.
func (b *Builder) Int(c int32) Value {
	return b.aligned(b.pure(node{kind: constInt, imm: c}), uint8(bits.TrailingZeros32(uint32(c))))
}

func (b *Builder) aligned(v Value, zeros uint8) Value {
	b.facts[v].alignment = min(zeros, 32)
	return v
}

// Alignment returns how many of an integer's low bits are known to be zero.
func (b *Builder) Alignment(v Value) uint8 { return b.facts[v].alignment }

// IntConstant returns the value of a constant.
func (b *Builder) IntConstant(v Value) (c int32, ok bool) {
	return b.nodes[v].imm, b.nodes[v].kind == constInt
}

// Split takes an integer apart into a value, which may be none, and a constant that is added to it.
func (b *Builder) Split(v Value) (base Value, offset int32) {
	n := &b.nodes[v]
	if n.kind == constInt {
		return 0, n.imm
	}
	if n.kind == arith && x86.Arith(n.op) == x86.Add {
		if c, ok := b.IntConstant(n.args[1]); ok {
			return n.args[0], c
		}
	}
	return v, 0
}

// Offset adds a constant.
func (b *Builder) Offset(x Value, c int32) Value { return b.Arith(x86.Add, x, b.Int(c)) }

// Mask ANDs with a constant.
func (b *Builder) Mask(x Value, c int32) Value { return b.Arith(x86.And, x, b.Int(c)) }

// add keeps constants outermost, so that addresses near each other have the same base.
func (b *Builder) add(x, y Value) Value {
	x, c := b.Split(x)
	y, d := b.Split(y)
	base := max(x, y)
	if x != 0 && y != 0 {
		base = b.arith(x86.Add, min(x, y), base)
	}
	switch {
	case base == 0:
		return b.Int(c + d)
	case c+d == 0:
		return base
	}
	return b.arith(x86.Add, base, b.Int(c+d))
}

// Arith returns x op y.
func (b *Builder) Arith(op x86.Arith, x, y Value) Value {
	if x == 0 || y == 0 {
		return 0
	}
	c, xKnown := b.IntConstant(x)
	d, yKnown := b.IntConstant(y)
	switch {
	case op == x86.Add:
		return b.add(x, y)
	case op == x86.Sub && yKnown:
		return b.Offset(x, -d)
	case op == x86.Sub:
	case xKnown && yKnown:
		return b.Int(fold(op, c, d))
	case xKnown:
		return b.Arith(op, y, x)
	case yKnown && (op == x86.And && d == -1 || (op == x86.Or || op == x86.Xor) && d == 0):
		return x
	case yKnown && op == x86.And && uint32(d)>>b.Alignment(x) == 0:
		return b.Int(0)
	}
	return b.arith(op, x, y)
}

func fold(op x86.Arith, c, d int32) int32 {
	switch op {
	case x86.And:
		return c & d
	case x86.Or:
		return c | d
	case x86.Xor:
		return c ^ d
	}
	return c * d
}

func (b *Builder) arith(op x86.Arith, x, y Value) Value {
	zeros := min(b.Alignment(x), b.Alignment(y))
	if op == x86.And || op == x86.Mul {
		zeros = max(b.Alignment(x), b.Alignment(y))
	}
	return b.aligned(b.pure(node{kind: arith, op: uint16(op), args: [3]Value{x, y}}), zeros)
}

// Shift shifts by a count from 0 to 63, or rotates by one from 0 to 31.
func (b *Builder) Shift(op x86.Shift, x Value, count uint8) Value {
	if x == 0 || count == 0 {
		return x
	}
	base, c := b.Split(x)
	switch {
	case op == x86.Sar && count > 31:
		return b.Shift(op, x, 31)
	case count > 31:
		return b.Int(0)
	case base == 0:
		return b.Int(foldShift(op, c, count))
	case op == x86.Shl && c != 0:
		return b.Offset(b.Shift(op, base, count), c<<count)
	}
	v := b.pure(node{kind: shift, op: uint16(op), imm: int32(count), args: [3]Value{x}})
	if op == x86.Shl {
		b.aligned(v, b.Alignment(x)+count)
	}
	return v
}

func foldShift(op x86.Shift, c int32, count uint8) int32 {
	switch op {
	case x86.Shl:
		return c << count
	case x86.Shr:
		return int32(uint32(c) >> count)
	case x86.Sar:
		return c >> count
	}
	return int32(bits.RotateLeft32(uint32(c), int(count)))
}

// SignedHalf extends the sign of the low 16 bits.
func (b *Builder) SignedHalf(x Value) Value {
	if x == 0 {
		return 0
	}
	if c, ok := b.IntConstant(x); ok {
		return b.Int(int32(int16(c)))
	}
	return b.pure(node{kind: extend, op: uint16(x86.SignedHalf), args: [3]Value{x}})
}

// Swap reverses the bytes.
func (b *Builder) Swap(x Value) Value { return b.pure(node{kind: swap, args: [3]Value{x}}) }

// Compare returns all ones if the condition holds for x and y, and otherwise zero.
func (b *Builder) Compare(c x86.Cond, x, y Value) Value {
	if x == 0 || y == 0 {
		return 0
	}
	c, x, y = b.simplify(c, x, y)
	return b.pure(node{kind: compare, op: uint16(c), args: [3]Value{x, y}})
}

// simplify looks through a test of a comparison's result for zero.
func (b *Builder) simplify(c x86.Cond, x, y Value) (x86.Cond, Value, Value) {
	if zero := b.Int(0); y == zero && (c == x86.Equal || c == x86.NotEqual) {
		n := b.nodes[x]
		if n.kind == arith && x86.Arith(n.op) == x86.Sub && n.args[0] == zero {
			return b.simplify(c, n.args[1], zero)
		}
		if n.kind == compare {
			inner := x86.Cond(n.op)
			if c == x86.Equal {
				inner = inner.Not()
			}
			return inner, n.args[0], n.args[1]
		}
	}
	return c, x, y
}
