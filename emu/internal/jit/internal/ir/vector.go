package ir

import (
	"encoding/binary"

	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
	"github.com/spukit/spukit/emu/internal/spu"
	"github.com/spukit/spukit/isa"
)

// Const returns a constant.
func (b *Builder) Const(q spu.Quad) Value { return b.pure(node{kind: constVector, quad: q}) }

// Constant returns the value of a constant.
func (b *Builder) Constant(v Value) (q spu.Quad, ok bool) {
	return b.nodes[v].quad, b.nodes[v].kind == constVector
}

// WideConst returns four times a constant of 64 bits.
func (b *Builder) WideConst(c uint64) Value {
	return b.pure(node{kind: constVector, wide: true, quad: spu.Quad{Lo: c, Hi: c}})
}

func vectorNode(op x86.Op, imm uint8, args []Value) node {
	n := node{kind: vectorOp, op: uint16(op), imm: int32(imm)}
	copy(n.args[:], args)
	return n
}

// Op returns the result of an instruction on 128 bits. A multiply-add takes its addend first.
func (b *Builder) Op(op x86.Op, args ...Value) Value {
	if len(args) == 2 {
		if v := b.foldPair(op, args[0], args[1]); v != 0 {
			return v
		}
	}
	return b.pure(vectorNode(op, 0, args))
}

// OpImm is Op for an instruction that has an immediate.
func (b *Builder) OpImm(op x86.Op, imm uint8, args ...Value) Value {
	return b.pure(vectorNode(op, imm, args))
}

// Wide is OpImm on 256 bits. An instruction on 128 bits may take the result, and reads its low half.
func (b *Builder) Wide(op x86.Op, imm uint8, args ...Value) Value {
	n := vectorNode(op, imm, args)
	n.wide = true
	return b.pure(n)
}

// Raise is OpImm for an instruction whose purpose is the floating-point flags that it raises.
// It is always executed, and at this point.
func (b *Builder) Raise(op x86.Op, imm uint8, args ...Value) Value {
	n := vectorNode(op, imm, args)
	n.tag = raises
	return b.append(n)
}

const raises = 1

// foldPair returns the result of an operation if it needs no instruction.
func (b *Builder) foldPair(op x86.Op, x, y Value) Value {
	p, xKnown := b.Constant(x)
	q, yKnown := b.Constant(y)
	ones := isa.Splat(^uint32(0))
	switch zero := (spu.Quad{}); {
	case xKnown && yKnown:
		return b.foldConstants(op, p, q)
	case xKnown && op.Has(x86.Commutes):
		return b.foldPair(op, y, x)
	case op == x86.PAND && yKnown && q == zero:
		return y
	case x == y && (op == x86.PAND || op == x86.POR),
		op == x86.PAND && yKnown && q == ones,
		yKnown && q == zero && (op == x86.POR || op == x86.PXOR || op == x86.PADDD || op == x86.PSUBD):
		return x
	}
	return 0
}

func (b *Builder) foldConstants(op x86.Op, p, q spu.Quad) Value {
	var r [4]uint32
	for i := range r {
		switch x, y := p.Word(i), q.Word(i); op {
		case x86.PAND:
			r[i] = x & y
		case x86.PANDN:
			r[i] = ^x & y
		case x86.POR:
			r[i] = x | y
		case x86.PXOR:
			r[i] = x ^ y
		case x86.PADDD:
			r[i] = x + y
		case x86.PSUBD:
			r[i] = x - y
		default:
			return 0
		}
	}
	return b.Const(isa.Words(r[0], r[1], r[2], r[3]))
}

// Bytes are the bytes of a vector in the host's order, the least significant first.
type Bytes [16]byte

// Zero is the control byte of a shuffle that gives a zero.
const Zero = 0x80

// BytesOf takes a vector apart.
func BytesOf(q spu.Quad) (bytes Bytes) {
	binary.LittleEndian.PutUint64(bytes[:], q.Lo)
	binary.LittleEndian.PutUint64(bytes[8:], q.Hi)
	return bytes
}

// Each returns the bytes that f gives for each position.
func Each(f func(i int) int) (bytes Bytes) {
	for i := range bytes {
		bytes[i] = byte(f(i))
	}
	return bytes
}

// Quad puts a vector together.
func (bytes Bytes) Quad() spu.Quad {
	return spu.Quad{Lo: binary.LittleEndian.Uint64(bytes[:]), Hi: binary.LittleEndian.Uint64(bytes[8:])}
}

func (bytes Bytes) shuffled(control Bytes, zero byte) Bytes {
	for i, c := range control {
		control[i] = zero
		if c < Zero {
			control[i] = bytes[c&15]
		}
	}
	return control
}

// Shuffle is pshufb with a constant control. Two in a row become one, so the reversal of bytes
// between local store and a register costs nothing beside a shuffle.
func (b *Builder) Shuffle(x Value, control Bytes) Value {
	if q, ok := b.Constant(x); ok {
		return b.Const(BytesOf(q).shuffled(control, 0).Quad())
	}
	if source, inner, ok := b.shuffleOf(x); ok {
		x, control = source, inner.shuffled(control, Zero)
	}
	switch control.Quad() {
	case identity:
		return x
	case isa.Splat(Zero * 0x01010101):
		return b.Const(spu.Quad{})
	}
	return b.Op(x86.PSHUFB, x, b.Const(control.Quad()))
}

var (
	identity = spu.Quad{Lo: 0x0706050403020100, Hi: 0x0f0e0d0c0b0a0908}
	reversal = spu.Quad{Hi: 0x0001020304050607, Lo: 0x08090a0b0c0d0e0f}
)

func (b *Builder) shuffleOf(v Value) (source Value, control Bytes, ok bool) {
	n := &b.nodes[v]
	if n.kind != vectorOp || x86.Op(n.op) != x86.PSHUFB {
		return 0, control, false
	}
	q, ok := b.Constant(n.args[1])
	return n.args[0], BytesOf(q), ok
}

// Reverse reverses the bytes.
func (b *Builder) Reverse(x Value) Value { return b.Shuffle(x, BytesOf(reversal)) }

// IsReversed reports whether Reverse would cost nothing, because it undoes another.
func (b *Builder) IsReversed(v Value) bool {
	_, control, ok := b.shuffleOf(v)
	return ok && control.Quad() == reversal
}

// Select returns the bits of yes where mask has ones, and those of no elsewhere.
func (b *Builder) Select(mask, yes, no Value) Value {
	if b.AVX512 {
		return b.OpImm(x86.PTERNLOGD, 0xd8, no, yes, mask)
	}
	return b.Op(x86.POR, b.Op(x86.PAND, mask, yes), b.Op(x86.PANDN, mask, no))
}

// Or3 returns x | y | z.
func (b *Builder) Or3(x, y, z Value) Value {
	if _, known := b.Constant(z); b.AVX512 && !known {
		return b.OpImm(x86.PTERNLOGD, 0xfe, x, y, z)
	}
	return b.Op(x86.POR, x, b.Op(x86.POR, y, z))
}

// OrMasked returns x | y&mask.
func (b *Builder) OrMasked(x, y, mask Value) Value {
	if b.AVX512 {
		return b.OpImm(x86.PTERNLOGD, 0xf8, x, y, mask)
	}
	return b.Op(x86.POR, x, b.Op(x86.PAND, y, mask))
}

// WideOrMasked is OrMasked on 256 bits.
func (b *Builder) WideOrMasked(x, y, mask Value) Value {
	if b.AVX512 {
		return b.Wide(x86.PTERNLOGD, 0xf8, x, y, mask)
	}
	return b.Wide(x86.POR, 0, x, b.Wide(x86.PAND, 0, y, mask))
}
