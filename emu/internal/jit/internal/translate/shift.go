package translate

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/ir"
	"github.com/spukit/spukit/emu/internal/jit/internal/native"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
	"github.com/spukit/spukit/isa"
)

func (t *translator) shift(op isa.Op) ir.Value {
	switch op {
	case isa.SHL, isa.SHLI:
		return t.shiftEachWord(x86.Shl)
	case isa.ROT, isa.ROTI:
		return t.shiftEachWord(x86.Rol)
	case isa.ROTM, isa.ROTMI:
		return t.shiftEachWord(x86.Shr)
	case isa.ROTMA, isa.ROTMAI:
		return t.shiftEachWord(x86.Sar)
	case isa.SHLH, isa.SHLHI:
		return t.shiftEachHalf(x86.Shl)
	case isa.ROTH, isa.ROTHI:
		return t.shiftEachHalf(x86.Rol)
	case isa.ROTHM, isa.ROTHMI:
		return t.shiftEachHalf(x86.Shr)
	case isa.ROTMAH, isa.ROTMAHI:
		return t.shiftEachHalf(x86.Sar)
	case isa.SHLQBY, isa.SHLQBYI:
		return t.shiftBytes(x86.Shl, t.count())
	case isa.ROTQBY, isa.ROTQBYI:
		return t.shiftBytes(x86.Rol, t.count())
	case isa.ROTQMBY, isa.ROTQMBYI:
		return t.shiftBytes(x86.Shr, t.negated(t.count()))
	case isa.SHLQBYBI:
		return t.shiftBytes(x86.Shl, t.Shift(x86.Shr, t.count(), 3))
	case isa.ROTQBYBI:
		return t.shiftBytes(x86.Rol, t.Shift(x86.Shr, t.count(), 3))
	case isa.ROTQMBYBI:
		return t.shiftBytes(x86.Shr, t.negated(t.Shift(x86.Shr, t.count(), 3)))
	case isa.SHLQBI, isa.SHLQBII:
		return t.shiftBits(x86.PSLLQ, x86.PSRLQ, t.movedBytes(x86.Shl, t.ra(), 8), t.count())
	case isa.ROTQBI, isa.ROTQBII:
		return t.shiftBits(x86.PSLLQ, x86.PSRLQ, t.rotateBytes(t.ra(), 8), t.count())
	case isa.ROTQMBI, isa.ROTQMBII:
		return t.shiftBits(x86.PSRLQ, x86.PSLLQ, t.movedBytes(x86.Shr, t.ra(), 8), t.negated(t.count()))
	}
	return 0
}

func (t *translator) count() ir.Value { return t.preferred(t.rb(words)) }

func (t *translator) negated(x ir.Value) ir.Value { return t.Arith(x86.Sub, t.Int(0), x) }

// The host's shifts of words and of halfwords. Like the SPU's, they shift everything out for a large count.
var (
	byVector = [...]x86.Op{x86.Shl: x86.PSLLVD, x86.Shr: x86.PSRLVD, x86.Sar: x86.PSRAVD, x86.Rol: x86.PROLVD}
	wordsBy  = [...]x86.Op{x86.Shl: x86.PSLLDI, x86.Shr: x86.PSRLDI, x86.Sar: x86.PSRADI, x86.Rol: x86.PROLDI}
	halvesBy = [...]x86.Op{x86.Shl: x86.PSLLWI, x86.Shr: x86.PSRLWI, x86.Sar: x86.PSRAWI}
)

// counts returns how far each element of a size moves. A right shift is given the negated count.
func (t *translator) counts(s x86.Shift, size int) ir.Value {
	counts, limit := t.rb(size), uint32(16*size-1)
	switch {
	case s == x86.Rol:
		limit /= 2
	case s != x86.Shl && size == words:
		counts = t.subtract(t.words(0), counts)
	case s != x86.Shl && t.inst.Info().Form == isa.RI7:
		counts = t.splat(halves, uint32(-t.inst.Imm()))
	case s != x86.Shl:
		counts = t.Op(x86.PSUBW, t.words(0), counts)
	}
	return t.Op(x86.PAND, counts, t.splat(size, limit))
}

// uniform returns the count that every element has, if that is known.
func (t *translator) uniform(counts ir.Value, size int) (uint8, bool) {
	q, ok := t.Constant(counts)
	return uint8(q.Lo), ok && counts == t.splat(size, uint32(q.Lo))
}

func (t *translator) shiftWords(s x86.Shift, a ir.Value, count uint8) ir.Value {
	var v ir.Value
	switch {
	case count == 0:
		return a
	case s != x86.Rol || t.Options.AVX512:
		v = t.OpImm(wordsBy[s], count, a)
	case count%8 == 0:
		v = t.Shuffle(a, ir.Each(func(i int) int { return i&^3 | (i-int(count/8))&3 }))
	default:
		v = t.Op(x86.POR, t.OpImm(x86.PSLLDI, count, a), t.OpImm(x86.PSRLDI, 32-count, a))
	}
	return t.withWord(v, t.Shift(s, t.word(a), count))
}

func (t *translator) shiftEachWord(s x86.Shift) ir.Value {
	a, counts := t.ra(), t.counts(s, words)
	if count, ok := t.uniform(counts, words); ok {
		return t.shiftWords(s, a, count)
	}
	if s == x86.Rol && !t.Options.AVX512 {
		return t.Op(x86.POR, t.Op(x86.PSLLVD, a, counts), t.Op(x86.PSRLVD, a, t.subtract(t.words(32), counts)))
	}
	return t.Op(byVector[s], a, counts)
}

func (t *translator) shiftEachHalf(s x86.Shift) ir.Value {
	a, counts := t.ra(), t.counts(s, halves)
	switch count, ok := t.uniform(counts, halves); {
	case ok && s == x86.Rol:
		return t.Op(x86.POR, t.OpImm(x86.PSLLWI, count, a), t.OpImm(x86.PSRLWI, 16-count, a))
	case ok:
		return t.OpImm(halvesBy[s], count, a)
	}
	// AVX2 shifts only words by a vector. Each half is shifted at the top of a word, above zeros
	// or, to rotate, above a copy of itself.
	onTop := func(half int, counts ir.Value) ir.Value {
		op := byVector[s]
		control := ir.Each(func(i int) int { return i&^3 + 2*half + i&1 | ^i&2*ir.Zero/2 })
		if s == x86.Rol {
			op, control = x86.PSLLVD, ir.Each(func(i int) int { return i&^3 + 2*half + i&1 })
		}
		return t.Op(op, t.Shuffle(a, control), counts)
	}
	low, high := onTop(0, t.masked(counts, 0xffff)), onTop(1, t.shiftWords(x86.Shr, counts, 16))
	return t.or(t.shiftWords(x86.Shr, low, 16), t.masked(high, 0xffff0000))
}

// byteControl returns the shuffle that moves a quadword by a count of bytes.
func byteControl(s x86.Shift, count int) ir.Bytes {
	return ir.Each(func(i int) int {
		from := i - count
		switch s {
		case x86.Rol:
			from &= 15
		case x86.Shr:
			from = i + count
		}
		if uint(from) > 15 {
			return ir.Zero
		}
		return from
	})
}

func (t *translator) movedBytes(s x86.Shift, a ir.Value, count int) ir.Value {
	return t.Shuffle(a, byteControl(s, count))
}

func (t *translator) rotateBytes(a ir.Value, count int) ir.Value {
	return t.movedBytes(x86.Rol, a, count)
}

// entry returns the vector of a table of the context that the low bits of an integer select.
func (t *translator) entry(table int32, index ir.Value, entries int32) ir.Value {
	at := ir.Address{Base: native.ContextReg, Index: t.Mask(t.Shift(x86.Shl, index, 4), 16*(entries-1)), Offset: table}
	if known, ok := t.IntConstant(at.Index); ok {
		at.Index, at.Offset = 0, table+known
	}
	return t.Load(at)
}

func (t *translator) shiftBytes(s x86.Shift, count ir.Value) (v ir.Value) {
	a := t.ra()
	switch known, ok := t.IntConstant(count); {
	case ok:
		v = t.movedBytes(s, a, int(known&31))
	case s == x86.Shl:
		v = t.Op(x86.PSHUFB, a, t.entry(native.TableShiftLeft, count, 32))
	case s == x86.Shr:
		v = t.Op(x86.PSHUFB, a, t.entry(native.TableShiftRight, count, 32))
	case t.IsReversed(a):
		v = t.Op(x86.PSHUFB, t.Reverse(a), t.entry(native.TableRotateLoaded, count, 16))
	default:
		v = t.Op(x86.PSHUFB, a, t.entry(native.TableRotate, count, 16))
	}
	if from, ok := t.sourceOf(a); ok && s == x86.Rol {
		from.count = t.Arith(x86.Add, from.count, count)
		t.preferred(t.withSource(v, from)) // it is a scalar, so what is made of it should be one too
	}
	return v
}

// shiftBits shifts both halves of ra by up to 7 bits, and fills the gaps from neighbours.
func (t *translator) shiftBits(towards, away x86.Op, neighbours, count ir.Value) ir.Value {
	count = t.Mask(count, 7)
	rest := t.Arith(x86.Sub, t.Int(64), count)
	return t.Op(x86.POR, t.Op(towards, t.ra(), t.lowWord(count)), t.Op(away, neighbours, t.lowWord(rest)))
}
