package cpu

import "math/bits"

// Timing is coarse: a fixed cost for each instruction, plus the stalls that Espeland's
// lectures list. Caches, branch misses and latencies are not modelled.
const (
	instructionCycles = 2 // assumed: each of the two hardware threads issues every other cycle

	stallMulImmediate = 6
	stallMulWord      = 9
	stallMulDouble    = 15
	stallDivideLeast  = 10
	stallDivideMost   = 70
	stallFloatDivide  = 13 // also the square roots and mtvscr
)

// Stall adds cycles to the thread's clock, unless timing is off.
func (c *CPU) Stall(cycles uint64) {
	if c.space.config.Timed {
		c.Clock += cycles
	}
}

// stallDivide charges a division. Within the published range it assumes a cycle for each bit of the quotient.
func (c *CPU) stallDivide(quotient uint64) {
	c.Stall(uint64(min(stallDivideLeast+bits.Len64(quotient), stallDivideMost)))
}
