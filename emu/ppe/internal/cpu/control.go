package cpu

// controlOps work on the condition register and the special registers, or trap.
var controlOps = map[string]semantics{
	"crand":  crLogic,
	"crandc": crLogic,
	"creqv":  crLogic,
	"crnand": crLogic,
	"crnor":  crLogic,
	"cror":   crLogic,
	"crorc":  crLogic,
	"crxor":  crLogic,

	"mcrf": func(c *CPU, w word) { c.cr[w.bf()] = c.cr[w.bfa()] },
	"mcrxr": func(c *CPU, w word) {
		c.cr[w.bf()] = uint8(c.XER() >> 28)
		c.so, c.ov, c.ca = 0, 0, 0
	},
	"mfcr":   func(c *CPU, w word) { c.reg[w.rt()] = uint64(c.CR()) },
	"mfocrf": func(c *CPU, w word) { c.reg[w.rt()] = uint64(c.CR() & fieldMask(uint8(w>>12))) },
	"mtcrf":  moveToCR,
	"mtocrf": moveToCR,
	"isel": func(c *CPU, w word) {
		from := w.rb()
		if c.crBit(w.rc()) != 0 {
			from = w.base()
		}
		c.reg[w.rt()] = c.reg[from]
	},
	"setb": func(c *CPU, w word) {
		c.reg[w.rt()] = -uint64(c.crBit(4*w.bfa())) | uint64(c.crBit(4*w.bfa()+1))
	},

	"mfspr": func(c *CPU, w word) {
		switch w.spr() {
		case sprXER:
			c.reg[w.rt()] = c.XER()
		case sprVRSave:
			c.reg[w.rt()] = uint64(c.VRSave)
		default:
			c.fail(Illegal, 0)
		}
	},
	"mtspr": func(c *CPU, w word) {
		switch w.spr() {
		case sprXER:
			c.SetXER(c.rs(w))
		case sprVRSave:
			c.VRSave = uint32(c.rs(w))
		default:
			c.fail(Illegal, 0)
		}
	},

	"tw":  func(c *CPU, w word) { c.trap(w, c.ra(w)<<32, c.rb(w)<<32) },
	"twi": func(c *CPU, w word) { c.trap(w, c.ra(w)<<32, w.si()<<32) },
	"td":  func(c *CPU, w word) { c.trap(w, c.ra(w), c.rb(w)) },
	"tdi": func(c *CPU, w word) { c.trap(w, c.ra(w), w.si()) },
}

func (c *CPU) crBit(n uint8) uint8 { return c.cr[n/4] >> (3 - n%4) & 1 }

// crLogic serves all eight instructions: the top of the extended opcode is the truth table.
func crLogic(c *CPU, w word) {
	v := uint8(w.extended()>>5) >> (2*c.crBit(w.ra()) + c.crBit(w.rb())) & 1
	field, shift := &c.cr[w.rt()/4], 3-w.rt()%4
	*field = *field&^(1<<shift) | v<<shift
}

// fieldMask widens each bit of fields to four.
func fieldMask(fields uint8) uint32 {
	var mask uint32
	for i := range 8 {
		mask |= uint32(fields>>i&1) * 15 << (4 * i)
	}
	return mask
}

func moveToCR(c *CPU, w word) {
	mask := fieldMask(uint8(w >> 12))
	c.SetCR(c.CR()&^mask | uint32(c.rs(w))&mask)
}

func (c *CPU) trap(w word, a, b uint64) {
	if holds := order(int64(a), int64(b))<<1 | order(a, b)>>2; holds&w.rt() != 0 {
		c.fail(Trap, 0)
	}
}
