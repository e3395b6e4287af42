package cpu

import "math/bits"

// logicalOps are the rarer bitwise instructions. Their target is RA.
var logicalOps = map[string]semantics{
	"nand": func(c *CPU, w word) { c.setRA(w, ^(c.rs(w) & c.rb(w))) },
	"orc":  func(c *CPU, w word) { c.setRA(w, c.rs(w)|^c.rb(w)) },

	"extswsli": func(c *CPU, w word) { c.setRA(w, uint64(signedWord(c.rs(w)))<<w.shift64()) },

	"cntlzw": func(c *CPU, w word) { c.setRA(w, uint64(bits.LeadingZeros32(uint32(c.rs(w))))) },
	"cntlzd": func(c *CPU, w word) { c.setRA(w, uint64(bits.LeadingZeros64(c.rs(w)))) },
	"cnttzw": func(c *CPU, w word) { c.setRA(w, uint64(bits.TrailingZeros32(uint32(c.rs(w))))) },
	"cnttzd": func(c *CPU, w word) { c.setRA(w, uint64(bits.TrailingZeros64(c.rs(w)))) },

	"popcntb": byField(8, population),
	"popcntw": byField(32, population),
	"popcntd": byField(64, population),
	"prtyw":   byField(32, byteParity),
	"prtyd":   byField(64, byteParity),
	"cmpb":    byField(8, func(s, b uint64) uint64 { return 0xff * uint64(bit(s == b)) }),
	"bpermd": func(c *CPU, w word) {
		var v uint64
		for shift := 56; shift >= 0; shift -= 8 {
			v = v<<1 | c.rb(w)<<uint8(c.rs(w)>>shift)>>63
		}
		c.reg[w.ra()] = v
	},
}

func (c *CPU) setRA(w word, v uint64) {
	c.reg[w.ra()] = v
	if w.records() {
		c.record(v)
	}
}

// shiftAlgebraic sets CA if a negative number loses a one.
func (c *CPU) shiftAlgebraic(v int64, count uint64) uint64 {
	c.ca = bit(v < 0 && v>>count<<count != v)
	return uint64(v >> count)
}

func population(s, _ uint64) uint64 { return uint64(bits.OnesCount64(s)) }
func byteParity(s, _ uint64) uint64 { return uint64(bits.OnesCount64(s&0x0101010101010101) & 1) }

// byField applies f to each pair of fields of RS and RB.
func byField(width uint, f func(s, b uint64) uint64) semantics {
	mask := ^uint64(0) >> (64 - width)
	return func(c *CPU, w word) {
		var v uint64
		for shift := uint(0); shift < 64; shift += width {
			v |= f(c.rs(w)>>shift&mask, c.rb(w)>>shift&mask) << shift
		}
		c.reg[w.ra()] = v
	}
}
