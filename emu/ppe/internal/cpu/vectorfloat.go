package cpu

import "math"

// vectorFloatOps are AltiVec's single-precision instructions. They always round to nearest and
// raise nothing. The estimates are as precise as a single allows, which their bounds permit.
//
// They compute in double precision: for one operation on singles, rounding twice is harmless.
var vectorFloatOps = map[string]semantics{
	"vaddfp": binaryFloat(func(a, b float64) float64 { return a + b }),
	"vsubfp": binaryFloat(func(a, b float64) float64 { return a - b }),
	"vmaxfp": binaryFloat(math.Max),
	"vminfp": binaryFloat(math.Min),

	"vmaddfp":  fusedFloat(0),
	"vnmsubfp": fusedFloat(negateAddend | negateResult),

	"vrfin": unaryFloat(math.RoundToEven),
	"vrfiz": unaryFloat(math.Trunc),
	"vrfip": unaryFloat(math.Ceil),
	"vrfim": unaryFloat(math.Floor),

	"vrefp":     unaryFloat(func(b float64) float64 { return 1 / b }),
	"vrsqrtefp": unaryFloat(func(b float64) float64 { return 1 / float64(float32(math.Sqrt(b))) }),
	"vexptefp":  unaryFloat(exp2),
	"vlogefp":   unaryFloat(log2),

	"vcmpeqfp": compareFloats(func(a, b float64) int64 { return -int64(bit(a == b)) }),
	"vcmpgefp": compareFloats(func(a, b float64) int64 { return -int64(bit(a >= b)) }),
	"vcmpgtfp": compareFloats(func(a, b float64) int64 { return -int64(bit(a > b)) }),
	"vcmpbfp":  compareFloats(func(a, b float64) int64 { return int64(bit(a <= b)^1)<<31 | int64(bit(a >= -b)^1)<<30 }),

	"vcfux":  fromFixedPoint(u32),
	"vcfsx":  fromFixedPoint(s32),
	"vctuxs": toFixedPoint(u32),
	"vctsxs": toFixedPoint(s32),
}

const smallestNormalSingle = (1023 - 126) << 52

// flush replaces a value below the normal singles by zero, unless VSCR asks for Java's arithmetic.
func (c *CPU) flush(v uint64) uint64 {
	if v&^signBit < smallestNormalSingle && c.VSCR&vscrNonJava != 0 {
		return v & signBit
	}
	return v
}

// single returns element i in the format of a floating-point register.
func (c *CPU) single(v *Vector, i int) uint64 { return c.flush(widen(uint32(u32.get(v, i)))) }

// singleResult rounds the result of operands a and b, of which the first NaN wins.
func (c *CPU) singleResult(result float64, a, b uint64) int64 {
	switch {
	case isNaN(a):
		return int64(narrow(a | quietBit))
	case isNaN(b):
		return int64(narrow(b | quietBit))
	case math.IsNaN(result):
		return int64(narrow(defaultNaN))
	}
	return int64(math.Float32bits(float32(math.Float64frombits(c.flush(math.Float64bits(result))))))
}

func unaryFloat(f func(b float64) float64) semantics {
	return modulo(u32, func(c *CPU, w word, i int) int64 {
		b := c.single(c.vb(w), i)
		return c.singleResult(f(math.Float64frombits(b)), 0, b)
	})
}

func binaryFloat(f func(a, b float64) float64) semantics {
	return modulo(u32, func(c *CPU, w word, i int) int64 {
		a, b := c.single(c.va(w), i), c.single(c.vb(w), i)
		return c.singleResult(f(math.Float64frombits(a), math.Float64frombits(b)), a, b)
	})
}

func fusedFloat(signs negation) semantics {
	return modulo(u32, func(c *CPU, w word, i int) int64 {
		x := arithmetic{
			operation: multiplyAdd, signs: signs, precision: singlePrecision,
			a: c.single(c.va(w), i), b: c.single(c.vb(w), i), c: c.single(c.vc(w), i),
		}
		v, ok := x.native()
		if !ok {
			var flags uint32
			if v, flags = x.exact(0); flags&fpUX != 0 && c.VSCR&vscrNonJava != 0 {
				v &= signBit // tiny before rounding
			}
		}
		return int64(narrow(c.flush(v)))
	})
}

func compareFloats(f func(a, b float64) int64) semantics {
	return recording(modulo(u32, func(c *CPU, w word, i int) int64 {
		return f(math.Float64frombits(c.single(c.va(w), i)), math.Float64frombits(c.single(c.vb(w), i)))
	}))
}

func fromFixedPoint(l lane) semantics {
	return modulo(u32, func(c *CPU, w word, i int) int64 {
		return int64(math.Float32bits(float32(math.Ldexp(float64(l.get(c.vb(w), i)), -int(w.ra())))))
	})
}

func toFixedPoint(l lane) semantics {
	return saturating(l, func(c *CPU, w word, i int) int64 {
		v := math.Ldexp(math.Float64frombits(c.single(c.vb(w), i)), int(w.ra()))
		if math.IsNaN(v) {
			return 0
		}
		return int64(max(-1<<40, min(v, 1<<40)))
	})
}

// exp2 and log2 sum their series with explicit fused operations,
// because package math's differ in the last bit between hosts.
func exp2(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	x = max(-200, min(x, 200))
	whole := math.Floor(x)
	t, series := (x-whole)*math.Ln2, 1.0
	for n := 14.0; n > 0; n-- {
		series = math.FMA(series, t/n, 1)
	}
	return math.Ldexp(series, int(whole))
}

func log2(x float64) float64 {
	if x <= 0 || math.IsNaN(x) || math.IsInf(x, 1) {
		return math.Log2(x)
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = 2*fraction, exponent-1
	}
	t, series := (fraction-1)/(fraction+1), 0.0
	for n := 17.0; n > 0; n -= 2 {
		series = math.FMA(series, t*t, 1/n)
	}
	return math.FMA(series*t, 2/math.Ln2, float64(exponent))
}
