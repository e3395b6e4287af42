package cpu

import (
	"math"
	"math/bits"
)

// This file does IEEE arithmetic in integers, for what Go's own cannot give:
// directed rounding, the exception flags, and one rounding to single precision.

const (
	signBit      = 1 << 63
	infinity     = 0x7ff << 52
	quietBit     = 1 << 51
	defaultNaN   = infinity | quietBit
	fractionMask = 1<<52 - 1
	one          = 0x3ff << 52

	beyondSingle = 1<<29 - 1 // the fraction bits that a single lacks
)

func isNaN(v uint64) bool        { return v&^signBit > infinity }
func isSignalling(v uint64) bool { return isNaN(v) && v&quietBit == 0 }
func isInfinite(v uint64) bool   { return v&^signBit == infinity }
func isZero(v uint64) bool       { return v&^signBit == 0 }

// widen converts a single to the register format. Unlike Go's conversion it keeps a signalling NaN.
func widen(s uint32) uint64 {
	if s&0x7f800000 == 0x7f800000 {
		return uint64(s>>31)<<63 | infinity | uint64(s&0x7fffff)<<29
	}
	return math.Float64bits(float64(math.Float32frombits(s)))
}

// narrow converts a register to a single as a store does: by dropping bits, without rounding.
func narrow(v uint64) uint32 {
	exponent := v >> 52 & 0x7ff
	if exponent > 896 {
		return uint32(v>>62)<<30 | uint32(v>>29)&(1<<30-1)
	}
	return uint32(v>>63)<<31 | uint32((v&fractionMask|1<<52)>>(29+897-exponent))
}

// precision describes a format that results are rounded to.
type precision struct {
	digits      int
	maxExponent int
	rebias      int // moves the exponent of a result whose overflow or underflow is enabled
}

var (
	singlePrecision = &precision{digits: 24, maxExponent: 127, rebias: 192}
	doublePrecision = &precision{digits: 53, maxExponent: 1023, rebias: 1536}
)

// unrounded is the finite number ±(high:low) × 2^exponent. Bits that fall
// off the bottom are ORed into the lowest, which lies far below any rounding point.
type unrounded struct {
	negative  bool
	exponent  int
	high, low uint64
}

func unpack(v uint64) unrounded {
	exponent, significand := int(v>>52&0x7ff), v&fractionMask
	if exponent != 0 {
		significand |= 1 << 52
	}
	return unrounded{v&signBit != 0, max(exponent, 1) - 1075, 0, significand}
}

func (u unrounded) isZero() bool { return u.high|u.low == 0 }

func (u unrounded) length() int {
	if u.high != 0 {
		return 64 + bits.Len64(u.high)
	}
	return bits.Len64(u.low)
}

// scaled returns the same number with another exponent.
func (u unrounded) scaled(exponent int) unrounded {
	left, right := uint(u.exponent-exponent), uint(exponent-u.exponent)
	high, low := u.high, u.low
	switch {
	case exponent <= u.exponent:
		// A count that wraps below zero is huge, and such a shift gives 0.
		u.high, u.low = high<<left|low>>(64-left)|low<<(left-64), low<<left
	case right < 64:
		u.high, u.low = high>>right, low>>right|high<<(64-right)|uint64(bit(low<<(64-right) != 0))
	default:
		right -= 64
		u.high, u.low = 0, high>>right|uint64(bit(low != 0 || high>>right<<right != high))
	}
	u.exponent = exponent
	return u
}

// withLength returns the same number with a significand of n bits.
func (u unrounded) withLength(n int) unrounded { return u.scaled(u.exponent + u.length() - n) }

func product(a, b unrounded) unrounded {
	high, low := bits.Mul64(a.low, b.low)
	return unrounded{a.negative != b.negative, a.exponent + b.exponent, high, low}
}

// sum adds two numbers of up to 106 bits. Opposites give zero with the sign that the rounding mode asks for.
func sum(a, b unrounded, mode roundingMode) unrounded {
	if a.isZero() != b.isZero() {
		if a.isZero() {
			return b
		}
		return a
	}
	exponent := max(a.exponent+a.length(), b.exponent+b.length()) - 126
	a, b = a.scaled(exponent), b.scaled(exponent)
	var carry uint64
	if a.negative == b.negative {
		a.low, carry = bits.Add64(a.low, b.low, 0)
		a.high += b.high + carry
		return a
	}
	if a.high < b.high || a.high == b.high && a.low < b.low {
		a, b = b, a
	}
	a.low, carry = bits.Sub64(a.low, b.low, 0)
	a.high -= b.high + carry
	if a.isZero() {
		a.negative = mode == towardMinus
	}
	return a
}

func quotient(a, b unrounded) unrounded {
	a, b = a.withLength(63), b.withLength(64)
	q, remainder := bits.Div64(a.low, 0, b.low)
	return unrounded{a.negative != b.negative, a.exponent - b.exponent - 64, 0, q | uint64(bit(remainder != 0))}
}

// squareRoot finds the root of a positive number digit by digit.
func squareRoot(a unrounded) unrounded {
	a = a.scaled((a.exponent + a.length() - 120) &^ 1)
	var root uint64
	exact := false
	for digit := uint64(1) << 61; digit != 0; digit >>= 1 {
		if high, low := bits.Mul64(root|digit, root|digit); high < a.high || high == a.high && low <= a.low {
			root |= digit
			exact = high == a.high && low == a.low
		}
	}
	return unrounded{false, a.exponent / 2, 0, root | uint64(bit(!exact))}
}

// roundingMode is the RN field of FPSCR.
type roundingMode uint32

const (
	toNearest roundingMode = iota
	towardZero
	towardPlus
	towardMinus
)

// growsToward tells whether a directed mode rounds a number of this sign away from zero.
func (m roundingMode) growsToward(negative bool) bool {
	return m == towardPlus && !negative || m == towardMinus && negative
}

// roundAt rounds the magnitude to a multiple of 2^exponent, which must leave it under 62 bits.
// The flags are FR and FI with XX.
func (u unrounded) roundAt(exponent int, mode roundingMode) (multiple uint64, flags uint32) {
	quarters := u.scaled(exponent - 2).low
	multiple, rest := quarters>>2, quarters&3
	if rest == 0 {
		return multiple, 0
	}
	if mode == toNearest && rest+multiple&1 > 2 || mode.growsToward(u.negative) {
		return multiple + 1, fpFR | fpFI | fpXX
	}
	return multiple, fpFI | fpXX
}

// round returns the number in register format, under the mode and the enables of fpscr, and the flags it raises.
func (u unrounded) round(p *precision, fpscr uint32) (v uint64, flags uint32) {
	sign := uint64(bit(u.negative)) << 63
	if u.isZero() {
		return sign, 0
	}
	mode, minExponent := roundingMode(fpscr&fpRN), 1-p.maxExponent
	top := u.exponent + u.length() - 1
	tiny := top < minExponent // PowerPC detects it before rounding
	if tiny && fpscr&fpUE != 0 {
		u.exponent, top, flags = u.exponent+p.rebias, top+p.rebias, fpUX
	}
	unit := max(top, minExponent) - p.digits + 1
	multiple, rounding := u.roundAt(unit, mode)
	flags |= rounding
	if tiny && rounding != 0 {
		flags |= fpUX
	}
	if unit+bits.Len64(multiple)-1 > p.maxExponent {
		flags |= fpOX
		switch {
		case fpscr&fpOE != 0:
			unit -= p.rebias
		case mode == toNearest || mode.growsToward(u.negative):
			return sign | infinity, flags | fpFI | fpXX
		default:
			multiple, unit, flags = 1<<p.digits-1, p.maxExponent-p.digits+1, flags|fpFI|fpXX
		}
	}
	return sign | math.Float64bits(math.Ldexp(float64(multiple), unit)), flags
}
