package translate

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/ir"
	"github.com/spukit/spukit/emu/internal/jit/internal/native"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
	"github.com/spukit/spukit/emu/internal/spu"
	"github.com/spukit/spukit/isa"
)

const (
	singleSign     = 1 << 31
	singleFraction = 1<<23 - 1
	singleOne      = 127 << 23

	// The flags of each slot's word of the FPSCR.
	singleOverflow  = 4
	singleUnderflow = 2
	singleDiffers   = 1

	extraBits = 52 - 23    // of a double's fraction over a single's
	extraBias = 1023 - 127 // and of its exponent's bias

	// largestQuietScale is the largest for which no integer underflows when it is converted.
	largestQuietScale = 126
)

func (t *translator) single(op isa.Op) ir.Value {
	magnitude := func(a ir.Value) ir.Value { return t.masked(t.withoutDenormals(a), singleSign-1) }
	ordered := func(a ir.Value) ir.Value { return t.Op(x86.PSIGND, magnitude(a), a) }
	switch op {
	case isa.FA, isa.FS, isa.FM, isa.FMA, isa.FMS, isa.FNMS:
		if t.caution&CarefulSingles != 0 {
			return t.carefulSingles(op)
		}
		return t.hostSingles(op)
	case isa.FCEQ:
		return t.Op(x86.PCMPEQD, ordered(t.ra()), ordered(t.rb(words)))
	case isa.FCGT:
		return t.greater(ordered(t.ra()), ordered(t.rb(words)))
	case isa.FCMEQ:
		return t.Op(x86.PCMPEQD, magnitude(t.ra()), magnitude(t.rb(words)))
	case isa.FCMGT:
		return t.greater(magnitude(t.ra()), magnitude(t.rb(words)))
	case isa.CSFLT, isa.CUFLT:
		return t.fromIntegers(op == isa.CSFLT)
	case isa.CFLTS, isa.CFLTU:
		return t.toIntegers(op == isa.CFLTS)
	case isa.FREST, isa.FRSQEST:
		return t.estimate(op)
	case isa.FI:
		return t.interpolate(t.ra(), t.rb(words))
	case isa.FSCRRD:
		t.prove()
		return t.get(ir.FPSCR)
	}
	return 0
}

func (t *translator) greater(a, b ir.Value) ir.Value { return t.Op(x86.PCMPGTD, a, b) }

func (t *translator) exceeds(a ir.Value, limit uint32) ir.Value { return t.greater(a, t.words(limit)) }

// flushed returns v, with zeros in the slots where the singles a have exponent 0.
func (t *translator) flushed(a, v ir.Value) ir.Value {
	return t.Op(x86.PAND, v, t.exceeds(t.masked(a, singleSign-1), singleFraction))
}

func (t *translator) withoutDenormals(a ir.Value) ir.Value {
	if t.about(a).isSum {
		return a
	}
	return t.flushed(a, a)
}

// raise sets flags of the FPSCR where a mask has ones.
func (t *translator) raise(where ir.Value, flags spu.Quad) {
	t.regs[ir.FPSCR] = t.OrMasked(t.get(ir.FPSCR), where, t.Const(flags))
}

// hostSingles uses the host's arithmetic, set to truncate. Where an attempt's proof holds, it
// differs from the SPU's only by giving -0, and only if the addend is -0. Adding 0 mends that.
func (t *translator) hostSingles(op isa.Op) ir.Value {
	t.begin(native.SingleMode)
	a, b, c, zero := t.ra(), t.rb(words), t.words(0), t.words(0)
	if t.inst.Info().Form == isa.RRR {
		c = t.rc()
	}
	isSum := func(v ir.Value) bool { return v == zero || t.about(v).isSum }
	var v ir.Value
	var sound bool
	switch op {
	case isa.FA:
		v, sound = t.Op(x86.ADDPS, a, b), isSum(a) || isSum(b)
	case isa.FS:
		v, sound = t.Op(x86.SUBPS, a, b), isSum(a)
	case isa.FM, isa.FMA:
		v, sound = t.Op(x86.FMADD231PS, c, a, b), isSum(c)
	case isa.FNMS:
		v, sound = t.Op(x86.FNMADD231PS, c, a, b), isSum(c)
	default:
		v = t.Op(x86.FMSUB231PS, c, a, b)
	}
	if !sound {
		v = t.Op(x86.ADDPS, v, zero)
	}
	t.about(v).isSum = true
	return t.attempted(v, a, b, c)
}

// fromIntegers goes through doubles and cuts them itself. Every step is exact, so it works in any mode.
func (t *translator) fromIntegers(signed bool) ir.Value {
	var exact ir.Value
	kept := ^uint64(1<<extraBits - 1)
	if signed {
		exact = t.Wide(x86.CVTDQ2PD, 0, t.ra())
	} else {
		exact = t.Wide(x86.ADDPD, 0, t.Wide(x86.CVTDQ2PD, 0, t.xor(t.ra(), t.words(singleSign))), t.WideConst((1023+31)<<52))
		kept &^= 1 << 63 // rounding down, the sum for 0 is -0
	}
	v := t.Wide(x86.CVTPD2PS, 0, t.Wide(x86.PAND, 0, exact, t.WideConst(kept)))
	if scale := uint32(t.inst.Imm()); scale != 0 {
		v = t.Op(x86.MULPS, v, t.words(singleOne-scale<<23))
	}
	t.about(v).isSum = true
	return v
}

func (t *translator) exponents(a ir.Value) ir.Value {
	return t.masked(t.shiftWords(x86.Shr, a, 23), 0xff)
}

// toIntegers shifts the significand, which leaves the host's flags alone.
func (t *translator) toIntegers(signed bool) ir.Value {
	a := t.ra()
	significand := t.flushed(a, t.or(t.shiftWords(x86.Shl, a, 8), t.words(singleSign)))
	count := t.subtract(t.words(uint32(127+31-t.inst.Imm())), t.exponents(a))
	magnitude, negative := t.Op(x86.PSRLVD, significand, count), t.shiftWords(x86.Sar, a, 31)
	if !signed {
		return t.andNot(t.or(magnitude, t.flushed(a, t.greater(t.words(0), count))), negative)
	}
	saturates := t.flushed(a, t.greater(t.words(1), count))
	return t.Select(saturates, t.xor(negative, t.words(singleSign-1)), t.subtract(t.xor(magnitude, negative), negative))
}

func (t *translator) estimate(op isa.Op) ir.Value {
	a := t.ra()
	exponent := t.exponents(a)
	isZero := t.Op(x86.PCMPEQD, exponent, t.words(0))
	table, entries, sign := native.TableReciprocal, uint32(32), t.masked(a, singleSign)
	if op == isa.FREST {
		exponent = t.Op(x86.PMAXSD, t.subtract(t.words(253), exponent), t.words(0))
	} else {
		table, entries, sign = native.TableRoot, 64, t.words(0)
		exponent = t.subtract(t.words(190), t.shiftWords(x86.Shr, t.add(exponent, t.words(1)), 1))
	}
	offsets, segments := t.masked(t.shiftWords(x86.Shr, a, 18-2), 4*(entries-1)), t.words(0)
	for slot := range uint8(4) {
		at := ir.Address{Base: native.ContextReg, Index: t.OpImm(x86.PEXTRD, slot, offsets), Offset: table}
		segments = t.OpImm(x86.PINSRD, slot, segments, t.LoadInt(x86.Mov, at))
	}
	// The host's mask has slot 0 in its highest bit, as the divide-by-zero flags have.
	t.raise(t.lowWord(t.Shift(x86.Shl, t.Op(x86.MOVMSKPS, isZero), 8)), isa.Words(0, 0, 0, 0xf00))
	return t.Or3(segments, t.shiftWords(x86.Shl, t.OrMasked(exponent, isZero, t.words(0xff)), 23), sign)
}

func (t *translator) interpolate(x, estimate ir.Value) ir.Value {
	base := t.shiftWords(x86.Shl, t.masked(estimate, 0x1fff<<10), 9)
	fall := t.Op(x86.PMULLD, t.masked(estimate, 0x3ff), t.masked(x, 0x7ffff))
	// Where the line falls below 1, the significand is doubled and the exponent lowered.
	borrows := t.greater(t.xor(fall, t.words(singleSign)), t.xor(base, t.words(singleSign)))
	fraction := t.subtract(base, fall)
	fraction = t.shiftWords(x86.Shr, t.add(fraction, t.and(fraction, borrows)), 9)
	exponent := t.add(t.exponents(estimate), borrows)
	v := t.OrMasked(t.or(fraction, t.shiftWords(x86.Shl, exponent, 23)), estimate, t.words(singleSign))
	return t.and(v, t.exceeds(exponent, 0))
}
