package spu

import (
	"github.com/spukit/spukit/emu/pipeline"
	"github.com/spukit/spukit/isa"
)

// Run executes instructions until one needs the outside, or the clock reaches until.
//
// The clock is looked at only after a taken branch and on wrapping to address 0. Translated code
// can do the same cheaply, so every engine returns at the same instruction.
func (c *Core) Run(until uint64) Exit {
	c.PC &= isa.AddressMask
	observed := c.Listener != nil || c.Tally != nil || c.Break != nil
	for {
		switch {
		case observed:
		case c.Pipeline.Timed():
			c.computeTimed()
		default:
			if c.computeUntimed(until) {
				return Exit{Reason: ExitBudget, PC: c.PC}
			}
		}
		if exit, ok := c.step(until); ok {
			return exit
		}
	}
}

// computeTimed runs on through instructions that only compute.
func (c *Core) computeTimed() {
	for in := &c.code[c.PC/4]; in.step == stepCompute; in = &c.code[c.PC/4] {
		if !c.Pipeline.IssuePlain(&in.timing, c.PC) {
			c.Pipeline.Issue(c.Word(c.PC), &in.timing, c.PC, pipeline.NotTaken, &c.event)
		}
		semantics[in.op](c, in)
		c.PC += 4
	}
}

// computeUntimed runs on through instructions that compute, hint or branch, and reports whether Run must return.
func (c *Core) computeUntimed(until uint64) (spent bool) {
	var count uint64
	budget := until - min(until, c.Cycles())
	for ; !spent; count++ {
		in := &c.code[c.PC/4]
		if in.step == stepCompute {
			semantics[in.op](c, in)
			c.PC += 4
			continue
		}
		if in.step == stepHint {
			c.PC += 4
			continue
		}
		if in.step != stepBranch {
			break
		}
		enabled := c.Interrupts
		if c.branch(in) != pipeline.NotTaken {
			spent = count+1 >= budget || c.Interrupts && !enabled
		}
	}
	c.Pipeline.CountUntimed(count)
	return spent
}

// step takes one step of any kind, and reports whether Run must return.
func (c *Core) step(until uint64) (Exit, bool) {
	pc := c.PC
	in := &c.code[pc/4]
	switch in.step {
	case stepWrap:
		c.PC = 0
		return Exit{Reason: ExitBudget}, c.Cycles() >= until
	case stepStale:
		if c.OnStaleCode != nil && pc != c.trap {
			c.OnStaleCode(pc, uint32(in.imm))
		}
		c.decode(pc)
	case stepDecode:
		c.decode(pc)
	}
	word := c.Word(pc)
	if in.step == stepTrap {
		return Exit{ExitTrap, pc, word}, true
	}
	if c.Break != nil && !c.passBreak && c.Break(pc) {
		c.passBreak = true
		return Exit{ExitBreak, pc, word}, true
	}
	switch in.step {
	case stepChannel:
		c.passBreak = true
		return Exit{ExitChannel, pc, word}, true
	case stepInvalid:
		return Exit{ExitInvalid, pc, word}, true
	}
	c.passBreak = false
	return c.execute(in, word, until)
}

// execute does an instruction's work, then its timing.
func (c *Core) execute(in *decoded, word isa.Inst, until uint64) (exit Exit, ok bool) {
	pc, step, enabled := c.PC, in.step, c.Interrupts
	target := pipeline.NotTaken
	switch step {
	case stepStack:
		c.checkStack(in)
		semantics[in.op](c, in)
	case stepCompute:
		semantics[in.op](c, in)
	case stepBranch:
		target = c.branch(in)
	case stepHint:
		target = c.hintTarget(in)
	case stepSync:
		c.sync()
	case stepHalt:
		exit, ok = Exit{ExitHalt, pc, word}, c.halts(in)
	case stepStop:
		exit, ok = Exit{ExitStop, pc, word}, true
	}
	if step != stepBranch {
		c.PC = pc + 4
	}
	c.Pipeline.Issue(word, &in.timing, pc, target, &c.event)
	c.report()
	if step == stepBranch && target != pipeline.NotTaken {
		return Exit{Reason: ExitBudget, PC: c.PC}, c.Cycles() >= until || c.Interrupts && !enabled
	}
	if ok {
		c.PC &= isa.AddressMask
	}
	return exit, ok
}
