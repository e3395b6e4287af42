package cpu

// vectorPermuteOps move elements about or change their width.
var vectorPermuteOps = map[string]semantics{
	"vperm": func(c *CPU, w word) {
		both, v := c.joined(w), *c.vc(w)
		for i, index := range v {
			v[i] = both[index%32]
		}
		*c.vt(w) = v
	},
	"vsldoi": func(c *CPU, w word) {
		both := c.joined(w)
		*c.vt(w) = Vector(both[w.rc()%16:])
	},
	"vsl":  shiftWhole(0x07, true),
	"vsr":  shiftWhole(0x07, false),
	"vslo": shiftWhole(0x78, true),
	"vsro": shiftWhole(0x78, false),

	"vmrghb": merge(u8, 0), "vmrghh": merge(u16, 0), "vmrghw": merge(u32, 0),
	"vmrglb": merge(u8, 8), "vmrglh": merge(u16, 4), "vmrglw": merge(u32, 2),

	"vspltb": splat(u8), "vsplth": splat(u16), "vspltw": splat(u32),
	"vspltisb": modulo(s8, signedField), "vspltish": modulo(s16, signedField), "vspltisw": modulo(s32, signedField),

	"vpkuhum": modulo(u8, packed(u16)), "vpkuwum": modulo(u16, packed(u32)),
	"vpkuhus": saturating(u8, packed(u16)), "vpkuwus": saturating(u16, packed(u32)),
	"vpkshus": saturating(u8, packed(s16)), "vpkswus": saturating(u16, packed(s32)),
	"vpkshss": saturating(s8, packed(s16)), "vpkswss": saturating(s16, packed(s32)),
	"vpkpx": modulo(u16, func(c *CPU, w word, i int) int64 {
		pixel := c.ofBoth(w, u32, i)
		return pixel>>9&0xfc00 | pixel>>6&0x3e0 | pixel>>3&0x1f
	}),

	"vupkhsb": unpacking(s8, s16, 0), "vupklsb": unpacking(s8, s16, 8),
	"vupkhsh": unpacking(s16, s32, 0), "vupklsh": unpacking(s16, s32, 4),
	"vupkhpx": unpackPixels(0), "vupklpx": unpackPixels(4),
}

// joined returns VRA followed by VRB.
func (c *CPU) joined(w word) (both [32]byte) {
	*(*Vector)(both[:]), *(*Vector)(both[16:]) = *c.va(w), *c.vb(w)
	return both
}

// ofBoth returns element i of VRA followed by VRB.
func (c *CPU) ofBoth(w word, l lane, i int) int64 {
	if n := l.count(); i >= n {
		return l.get(c.vb(w), i-n)
	}
	return l.get(c.va(w), i)
}

// shiftWhole shifts all 128 bits by the count that mask leaves of VRB's last byte.
func shiftWhole(mask byte, leftward bool) semantics {
	return func(c *CPU, w word) {
		high, low := c.va(w).halves()
		n := uint(c.vb(w)[15] & mask)
		// A count that wraps below zero is huge, and such a shift gives 0.
		if leftward {
			c.vt(w).setHalves(high<<n|low>>(64-n)|low<<(n-64), low<<n)
		} else {
			c.vt(w).setHalves(high>>n, low>>n|high<<(64-n)|high>>(n-64))
		}
	}
}

func merge(l lane, first int) semantics {
	n := l.count()
	return modulo(l, func(c *CPU, w word, i int) int64 { return c.ofBoth(w, l, first+i/2+i%2*n) })
}

func splat(l lane) semantics {
	last := l.count() - 1
	return modulo(l, func(c *CPU, w word, _ int) int64 { return l.get(c.vb(w), int(w.ra())&last) })
}

func signedField(_ *CPU, w word, _ int) int64 { return int64(int8(w.ra()<<3) >> 3) }

func packed(from lane) element {
	return func(c *CPU, w word, i int) int64 { return c.ofBoth(w, from, i) }
}

func unpacking(from, to lane, first int) semantics {
	return modulo(to, func(c *CPU, w word, i int) int64 { return from.get(c.vb(w), first+i) })
}

func unpackPixels(first int) semantics {
	return modulo(u32, func(c *CPU, w word, i int) int64 {
		pixel := s16.get(c.vb(w), first+i)
		return pixel>>15<<24 | pixel<<6&0x1f0000 | pixel<<3&0x1f00 | pixel&0x1f
	})
}
