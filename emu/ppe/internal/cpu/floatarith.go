package cpu

import "math"

type operation uint8

const (
	add         operation = iota // a + b, with c equal to one
	multiply                     // a × c
	multiplyAdd                  // a × c + b
	divide                       // a / b
	root                         // √b
)

type negation uint8

const (
	negateAddend negation = 1 << iota
	negateResult
)

// arithmetic is one floating-point operation with its operands. Those it does not use are zero.
type arithmetic struct {
	operation operation
	signs     negation
	compared  bool // a comparison has replaced FPCC since
	precision *precision
	a, b, c   uint64
}

func (x *arithmetic) addend() uint64     { return x.b ^ uint64(x.signs&negateAddend)<<63 }
func (x *arithmetic) resultSign() uint64 { return uint64(x.signs&negateResult) << 62 }

// native computes in Go's arithmetic, rounding to nearest. It declines
// unless the result is a normal number, which rules out every exception but inexact.
func (x *arithmetic) native() (uint64, bool) {
	a, b, c := math.Float64frombits(x.a), math.Float64frombits(x.addend()), math.Float64frombits(x.c)
	var r float64
	switch x.operation {
	case add:
		r = a + b
	case multiply:
		r = a * c
	case multiplyAdd:
		r = math.FMA(a, c, b)
	case divide:
		r = a / b
	case root:
		r = math.Sqrt(b)
	}
	v := math.Float64bits(r)
	if exponent := int(v>>52&0x7ff) - 1023; exponent <= 1-x.precision.maxExponent || exponent >= x.precision.maxExponent {
		return 0, false
	}
	if x.precision == singlePrecision {
		// Rounding twice can go wrong only from exactly half way between two singles.
		if v&beyondSingle == 1<<28 {
			return 0, false
		}
		v = math.Float64bits(float64(float32(r)))
	}
	return v ^ x.resultSign(), true
}

// exact returns the result and the FPSCR flags it raises, under the mode and the enables of fpscr.
func (x arithmetic) exact(fpscr uint32) (v uint64, flags uint32) {
	if x.operation == multiplyAdd && x.infinityTimesZero() {
		flags = fpVXIMZ // even when the addend is a NaN
	}
	for _, operand := range [...]uint64{x.a, x.b, x.c} {
		if isNaN(operand) {
			if x.precision == singlePrecision {
				operand &^= beyondSingle
			}
			return operand | quietBit, flags | signalling(x.a) | signalling(x.b) | signalling(x.c)
		}
	}
	switch x.operation {
	case divide:
		return x.exactQuotient(fpscr)
	case root:
		return x.exactRoot(fpscr)
	}
	if v, flags = x.exactSum(fpscr); flags&fpInvalid != 0 {
		return v, flags
	}
	return v ^ x.resultSign(), flags
}

func (x *arithmetic) infinityTimesZero() bool {
	return isInfinite(x.a) && isZero(x.c) || isZero(x.a) && isInfinite(x.c)
}

func (x *arithmetic) exactSum(fpscr uint32) (uint64, uint32) {
	b, productSign := x.addend(), (x.a^x.c)&signBit
	infiniteProduct := isInfinite(x.a) || isInfinite(x.c)
	switch {
	case x.infinityTimesZero():
		return defaultNaN, fpVXIMZ
	case infiniteProduct && isInfinite(b) && b&signBit != productSign:
		return defaultNaN, fpVXISI
	case infiniteProduct:
		return productSign | infinity, 0
	case isInfinite(b):
		return b, 0
	}
	u := product(unpack(x.a), unpack(x.c))
	if x.operation != multiply {
		u = sum(u, unpack(b), roundingMode(fpscr&fpRN))
	}
	return u.round(x.precision, fpscr)
}

func (x *arithmetic) exactQuotient(fpscr uint32) (uint64, uint32) {
	sign := (x.a ^ x.b) & signBit
	switch {
	case isInfinite(x.a) && isInfinite(x.b):
		return defaultNaN, fpVXIDI
	case isZero(x.a) && isZero(x.b):
		return defaultNaN, fpVXZDZ
	case isInfinite(x.a):
		return sign | infinity, 0
	case isZero(x.b):
		return sign | infinity, fpZX
	case isZero(x.a) || isInfinite(x.b):
		return sign, 0
	}
	return quotient(unpack(x.a), unpack(x.b)).round(x.precision, fpscr)
}

func (x *arithmetic) exactRoot(fpscr uint32) (uint64, uint32) {
	switch {
	case isZero(x.b) || x.b == infinity:
		return x.b, 0
	case x.b&signBit != 0:
		return defaultNaN, fpVXSQRT
	}
	return squareRoot(unpack(x.b)).round(x.precision, fpscr)
}
