package ir

import (
	"slices"

	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
)

// An exit needs every SPU register, so each trip of a loop has to compute and keep all its
// temporaries in case the loop ends there. But most loops count, and step through memory: whether
// they will leave, and whether they will meet a watch, follows from the registers at the start.
// Such a loop gets a version that makes those tests first, and then runs all its trips without
// them. If a test fails, the general version runs instead.

// emitHoisted emits that version, if it would have no exit left between its trips.
func (c *compiler) emitHoisted(effects []bool) {
	early := make([]bool, len(c.nodes)) // known at the start
	tests, rest := make([]bool, len(c.nodes)), slices.Clone(effects)
	early[0] = true
	lastSpent := 0
	for v := 1; v < len(c.nodes); v++ {
		n := &c.nodes[v]
		ready := early[n.args[0]] && early[n.args[1]]
		switch n.kind {
		case constInt, arith, shift, extend, compare:
			early[v] = ready
		case loadInt:
			early[v] = n.tag == atStart
		case jumpIfSpent: // only the last can matter
			tests[lastSpent], lastSpent = false, v
			tests[v], rest[v] = true, false
		case jumpIfCompare, jumpIfWatched:
			exit := c.exits[n.tag]
			if !ready && exit.Edge != 0 && !exit.Last {
				return
			}
			tests[v] = ready && !exit.Last
			rest[v] = !tests[v]
		}
	}
	var toGeneral []x86.Label
	c.testsOnly = true
	c.pass(tests, func(n *node) {
		if n.kind >= jumpIfCompare {
			toGeneral = append(toGeneral, c.Forward(c.emitTest(n)))
		} else {
			c.emit(n)
		}
	})
	c.testsOnly = false
	c.pass(rest, c.emit)
	for _, l := range toGeneral {
		c.Land(l)
	}
}
