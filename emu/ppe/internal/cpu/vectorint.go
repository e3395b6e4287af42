package cpu

// vectorIntegerOps are AltiVec's integer arithmetic, logic and comparisons.
var vectorIntegerOps = map[string]semantics{
	"vaddubm": wrapped(u8, plus), "vadduhm": wrapped(u16, plus), "vadduwm": wrapped(u32, plus),
	"vaddubs": clamped(u8, plus), "vadduhs": clamped(u16, plus), "vadduws": clamped(u32, plus),
	"vaddsbs": clamped(s8, plus), "vaddshs": clamped(s16, plus), "vaddsws": clamped(s32, plus),
	"vsububm": wrapped(u8, minus), "vsubuhm": wrapped(u16, minus), "vsubuwm": wrapped(u32, minus),
	"vsububs": clamped(u8, minus), "vsubuhs": clamped(u16, minus), "vsubuws": clamped(u32, minus),
	"vsubsbs": clamped(s8, minus), "vsubshs": clamped(s16, minus), "vsubsws": clamped(s32, minus),
	"vaddcuw": wrapped(u32, func(a, b int64) int64 { return (a + b) >> 32 }),
	"vsubcuw": wrapped(u32, func(a, b int64) int64 { return int64(bit(a >= b)) }),

	"vavgub": wrapped(u8, mean), "vavguh": wrapped(u16, mean), "vavguw": wrapped(u32, mean),
	"vavgsb": wrapped(s8, mean), "vavgsh": wrapped(s16, mean), "vavgsw": wrapped(s32, mean),
	"vmaxub": wrapped(u8, larger), "vmaxuh": wrapped(u16, larger), "vmaxuw": wrapped(u32, larger),
	"vmaxsb": wrapped(s8, larger), "vmaxsh": wrapped(s16, larger), "vmaxsw": wrapped(s32, larger),
	"vminub": wrapped(u8, smaller), "vminuh": wrapped(u16, smaller), "vminuw": wrapped(u32, smaller),
	"vminsb": wrapped(s8, smaller), "vminsh": wrapped(s16, smaller), "vminsw": wrapped(s32, smaller),

	"vcmpequb": compared(u8, equal), "vcmpequh": compared(u16, equal), "vcmpequw": compared(u32, equal),
	"vcmpgtub": compared(u8, above), "vcmpgtuh": compared(u16, above), "vcmpgtuw": compared(u32, above),
	"vcmpgtsb": compared(s8, above), "vcmpgtsh": compared(s16, above), "vcmpgtsw": compared(s32, above),

	"vslb": shifted(u8, left), "vslh": shifted(u16, left), "vslw": shifted(u32, left),
	"vsrb": shifted(u8, right), "vsrh": shifted(u16, right), "vsrw": shifted(u32, right),
	"vsrab": shifted(s8, right), "vsrah": shifted(s16, right), "vsraw": shifted(s32, right),
	"vrlb": shifted(u8, around), "vrlh": shifted(u16, around), "vrlw": shifted(u32, around),

	"vand":  bitwise(func(a, b, _ uint64) uint64 { return a & b }),
	"vandc": bitwise(func(a, b, _ uint64) uint64 { return a &^ b }),
	"vor":   bitwise(func(a, b, _ uint64) uint64 { return a | b }),
	"vnor":  bitwise(func(a, b, _ uint64) uint64 { return ^(a | b) }),
	"vxor":  bitwise(func(a, b, _ uint64) uint64 { return a ^ b }),
	"vsel":  bitwise(func(a, b, mask uint64) uint64 { return a&^mask | b&mask }),

	"vmuleub": widening(u8, u16, 0), "vmuloub": widening(u8, u16, 1),
	"vmulesb": widening(s8, s16, 0), "vmulosb": widening(s8, s16, 1),
	"vmuleuh": widening(u16, u32, 0), "vmulouh": widening(u16, u32, 1),
	"vmulesh": widening(s16, s32, 0), "vmulosh": widening(s16, s32, 1),

	"vmladduhm":  modulo(s16, halfwordMultiplyAdd(0, 0)),
	"vmhaddshs":  saturating(s16, halfwordMultiplyAdd(0, 15)),
	"vmhraddshs": saturating(s16, halfwordMultiplyAdd(1<<14, 15)),

	"vmsumubm": modulo(u32, sumOfProducts(u8, u8, u32)),
	"vmsummbm": modulo(s32, sumOfProducts(s8, u8, s32)),
	"vmsumuhm": modulo(u32, sumOfProducts(u16, u16, u32)),
	"vmsumshm": modulo(s32, sumOfProducts(s16, s16, s32)),
	"vmsumuhs": saturating(u32, sumOfProducts(u16, u16, u32)),
	"vmsumshs": saturating(s32, sumOfProducts(s16, s16, s32)),

	"vsum4ubs": sumAcross(u8, u32, 1),
	"vsum4sbs": sumAcross(s8, s32, 1),
	"vsum4shs": sumAcross(s16, s32, 1),
	"vsum2sws": sumAcross(s32, s32, 2),
	"vsumsws":  sumAcross(s32, s32, 4),
}

func plus(a, b int64) int64    { return a + b }
func minus(a, b int64) int64   { return a - b }
func mean(a, b int64) int64    { return (a + b + 1) >> 1 }
func larger(a, b int64) int64  { return max(a, b) }
func smaller(a, b int64) int64 { return min(a, b) }
func equal(a, b int64) int64   { return -int64(bit(a == b)) }
func above(a, b int64) int64   { return -int64(bit(a > b)) }

func left(a, count, _ int64) int64       { return a << count }
func right(a, count, _ int64) int64      { return a >> count }
func around(a, count, width int64) int64 { return a<<count | a>>(width-count) }

func pairwise(l lane, f func(a, b int64) int64) element {
	return func(c *CPU, w word, i int) int64 { return f(l.get(c.va(w), i), l.get(c.vb(w), i)) }
}

func wrapped(l lane, f func(a, b int64) int64) semantics  { return modulo(l, pairwise(l, f)) }
func clamped(l lane, f func(a, b int64) int64) semantics  { return saturating(l, pairwise(l, f)) }
func compared(l lane, f func(a, b int64) int64) semantics { return recording(wrapped(l, f)) }

func shifted(l lane, f func(a, count, width int64) int64) semantics {
	return wrapped(l, func(a, b int64) int64 { return f(a, b&(l.bits()-1), l.bits()) })
}

func bitwise(f func(a, b, c uint64) uint64) semantics {
	return func(c *CPU, w word) {
		aHigh, aLow := c.va(w).halves()
		bHigh, bLow := c.vb(w).halves()
		cHigh, cLow := c.vc(w).halves()
		c.vt(w).setHalves(f(aHigh, bHigh, cHigh), f(aLow, bLow, cLow))
	}
}

// widening multiplies the even or the odd elements.
func widening(from, to lane, odd int) semantics {
	return modulo(to, func(c *CPU, w word, i int) int64 { return from.get(c.va(w), 2*i+odd) * from.get(c.vb(w), 2*i+odd) })
}

func halfwordMultiplyAdd(rounding int64, shift uint) element {
	return func(c *CPU, w word, i int) int64 {
		return (s16.get(c.va(w), i)*s16.get(c.vb(w), i)+rounding)>>shift + s16.get(c.vc(w), i)
	}
}

// sumOfProducts adds the products within each word to that word of VRC.
func sumOfProducts(a, b, total lane) element {
	n := 4 / a.size
	return func(c *CPU, w word, i int) int64 {
		v := total.get(c.vc(w), i)
		for j := n * i; j < n*(i+1); j++ {
			v += a.get(c.va(w), j) * b.get(c.vb(w), j)
		}
		return v
	}
}

// sumAcross adds the elements of each group of words to the group's last word of VRB.
func sumAcross(from, total lane, words int) semantics {
	perWord := 4 / from.size
	return saturating(total, func(c *CPU, w word, i int) int64 {
		if (i+1)%words != 0 {
			return 0
		}
		v := total.get(c.vb(w), i)
		for j := perWord * (i + 1 - words); j < perWord*(i+1); j++ {
			v += from.get(c.va(w), j)
		}
		return v
	})
}
