package check

import (
	"github.com/spukit/spukit/emu/internal/spu"
	"github.com/spukit/spukit/isa"
)

// lookInterval is the cycles between two looks for a lost return. That mistake never ends, so few looks will do.
const lookInterval = 1 << 20

// Running says that the SPU is between two instructions. It reports a function
// that returns into itself for ever, because $0 does not lead to its caller.
func (c *Checker) Running() {
	core := c.Core
	if core.Cycles() < c.nextLook || core.Interrupts {
		return
	}
	c.nextLook = core.Cycles() + lookInterval
	link := core.Regs[isa.LinkRegister].Preferred() & isa.AddressMask
	call := (link - 4) & isa.AddressMask
	target, _ := core.Word(call).Target(call)
	afterCall := core.Word(call).Info().Has(isa.Branch) && writesLink(core.Word(call)) && target != link
	if !afterCall && link != 0 {
		return
	}
	at, trapped := closedLoop(core, link)
	if !trapped || !c.isNew(LostReturn, c.Site(at)) {
		return
	}
	if link == 0 {
		c.warn(LostReturn, c.Site(at), "this return goes to address 0 for ever: $0 holds no return address",
			advice("nothing calls _start, so end it with stop 0x2000; or name it main, which may return"))
		return
	}
	c.warn(LostReturn, c.Site(at), "this return goes back into its own function for ever: a call has overwritten the return address in $0",
		c.Note(c.Site(call), "the call is here"),
		advice("save $0 first, with stqd $0, 16($1) and a new frame, and load it again before the return"))
}

func writesLink(inst isa.Inst) bool {
	result, writes := inst.Result()
	return writes && result == isa.LinkRegister
}

// closedLoop reports whether the SPU is in code, reached from link, that has no
// way out but a return to link again. If so, at is such a return.
func closedLoop(core *spu.Core, link uint32) (at uint32, trapped bool) {
	reached, returns := map[uint32]bool{}, false
	for pending := []uint32{link}; len(pending) > 0; pending = pending[1:] {
		pc := pending[0] & isa.AddressMask
		if reached[pc] {
			continue
		}
		reached[pc] = true
		inst := core.Word(pc)
		info := inst.Info()
		switch {
		case inst.Op() == isa.Invalid, info.Has(isa.Stop), info.Has(isa.Halt), writesLink(inst):
			return 0, false
		case info.Has(isa.Indirect):
			if inst.RA() != isa.LinkRegister || inst.Op() == isa.IRET {
				return 0, false
			}
			at, returns = pc, true
		case info.Has(isa.Branch):
			target, _ := inst.Target(pc)
			pending = append(pending, target)
		}
		if !info.Has(isa.Branch) || info.Has(isa.Conditional) {
			pending = append(pending, pc+4)
		}
	}
	return at, returns && reached[core.PC]
}
