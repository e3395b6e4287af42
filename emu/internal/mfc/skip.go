package mfc

import "github.com/spukit/spukit/emu/internal/memory"

// leastSkip is the fewest bursts that are cheaper to skip than to book.
const leastSkip = 2

// The lines that fill the window must also be the last that each bank has served.
const _ = uint(inFlight-bankCount) + uint(bankCount-inFlight)

// skipBursts has the effect of some bursts of the only command that is ready, from the one at a cycle.
// It returns the cycle of the next, which then comes before any other event. The caller keeps the clock.
//
// A stream that has memory to itself never waits for a slot or a bank, so its cycles follow a formula.
// Its slots are over before anyone can ask for them, and only its last lines leave a trace: in the
// window and in the banks.
func (u *Unit) skipBursts(c *Command, at uint64) uint64 {
	limit := u.nextEvent()
	if limit <= at+leastSkip*lookahead {
		return at
	}
	t, bus, w, l := &c.Transfers[c.next], u.chip.bus, &u.window, c.lane
	first, left := (t.EA+uint64(c.offset))/memory.LineSize, uint64(t.Size-c.offset)/memory.LineSize
	if c.listed || !u.streams(t) || left <= leastSkip*inFlight || at/slotCycles < bus.idleFrom ||
		bus.bankSlots > bankCount || l.interval < slotCycles {
		return at
	}
	// Either the window is never full and the lines come evenly, or each burst fills it and must wait.
	lines := (lookahead + l.interval - 1) / l.interval
	period := lines * l.interval
	if l.latency > inFlight*l.interval {
		if lines != inFlight {
			return at
		}
		period = l.latency
	}
	bursts := min((left-1)/lines, (limit-1-at)/period)
	if bursts < leastSkip || bursts*lines < inFlight {
		return at
	}
	for i, cycle := uint64(0), at; i < inFlight; i, cycle = i+1, cycle+l.interval {
		if w.opens[(w.made+i)%inFlight] > cycle || bus.bank(first+i).free > cycle/slotCycles {
			return at
		}
	}

	w.made += bursts * lines
	l.next = at + (bursts-1)*period + lines*l.interval
	line, cycle := first+bursts*lines-inFlight, l.next-inFlight*l.interval
	for i := range uint64(inFlight) {
		w.opens[(w.made+i)%inFlight] = cycle + l.latency
		*bus.bank(line + i) = bank{line + i, cycle/slotCycles + bus.bankSlots}
		cycle += l.interval
	}
	c.doneAt = max(c.doneAt, l.lastAnswer())
	u.countLines(c, bursts*lines)
	return at + bursts*period
}
