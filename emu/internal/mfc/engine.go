package mfc

import (
	"github.com/spukit/spukit/emu/internal/clock"
	"github.com/spukit/spukit/emu/internal/memory"
)

// The engine cuts commands into bus requests. A timer for every line would
// cost more than copying it, so the engine books the requests of the next
// lookahead cycles in one burst. Commands take turns by bursts, which lets a
// small one overtake a large one, as on hardware.
const lookahead = 256

// A window lets only so many requests be in flight: each waits for the answer to an earlier one.
type window struct {
	opens [inFlight]uint64 // the earliest cycle for each of the next requests: a ring, by their numbers
	made  uint64
}

func (w *window) next() uint64 { return w.opens[w.made%inFlight] }

// add counts a request, given the cycle of its answer.
func (w *window) add(answered uint64) {
	w.opens[w.made%inFlight] = answered
	w.made++
}

// A lane paces a unit's requests in one direction.
type lane struct {
	next              uint64 // the earliest cycle for another
	latency, interval uint64 // of those to memory
}

// lastAnswer returns when the latest request is answered, if memory served it at once.
func (l *lane) lastAnswer() uint64 { return l.next - l.interval + l.latency }

type engine struct {
	engineTimer *clock.Timer
	ready       slotSet // have requests to make
	flying      slotSet // wait for answers only
	turn        uint    // the entry served last

	window           window
	getLane, putLane lane
	nextElement      uint64

	portLines uint64 // lines through local store since StolenCycles
}

// work lands what is due and makes more requests.
func (u *Unit) work() {
	landed := false
	for c := u.nextToLand(); c != nil && c.doneAt <= u.now(); c = u.nextToLand() {
		u.land(c)
		landed = true
	}
	u.request(!landed)
	if landed {
		u.spu.Changed()
	}
}

func (u *Unit) nextToLand() (first *Command) {
	for c := range u.each(u.flying) {
		if first == nil || c.doneAt < first.doneAt {
			first = c
		}
	}
	return first
}

// nextEvent returns the first cycle in which a command lands or anything else in the machine is due.
func (u *Unit) nextEvent() uint64 {
	next := u.chip.clock.Next()
	for c := range u.each(u.flying) {
		next = min(next, c.doneAt)
	}
	return next
}

// request books the requests that fall within the lookahead, and sets the timer.
// If it may keep the clock, it goes on to later bursts while nothing else is due.
func (u *Unit) request(keepsClock bool) {
	due := uint64(clock.Never)
	for u.ready != 0 {
		next := u.ready.first()
		if later := u.ready &^ (2<<(u.turn%32) - 1); later != 0 {
			next = later.first()
		}
		c := &u.slots[next]
		at := u.earliest(c)
		if keepsClock && u.ready == c.slot {
			at = u.skipBursts(c, at)
		}
		if at >= u.now()+lookahead/2 {
			if !keepsClock || at >= u.nextEvent() {
				due = at
				break
			}
			u.chip.clock.Advance(at)
		}
		u.turn = uint(next)
		u.burst(c, at)
	}
	if c := u.nextToLand(); c != nil {
		due = min(due, c.doneAt)
	}
	if due != u.engineTimer.Due() {
		u.engineTimer.Set(due)
	}
}

// earliest returns the first cycle in which a command can make its next request.
func (u *Unit) earliest(c *Command) uint64 {
	at := max(u.now(), c.readyAt, c.lane.next, u.window.next())
	if c.listed && c.offset == 0 && !c.Transfers[c.next].continued {
		at = max(at, u.nextElement)
	}
	return at
}

// burst books one command's requests for up to lookahead cycles from its earliest.
func (u *Unit) burst(c *Command, at uint64) {
	for end := at + lookahead; at < end; at = u.earliest(c) {
		t := &c.Transfers[c.next]
		if c.listed && c.offset == 0 && !t.continued {
			u.nextElement = at + u.chip.model.ListElement.Value
		}
		if u.streams(t) {
			u.cutLines(c, t, at, end)
		} else {
			u.cut(c, t, at, end)
		}
		if c.offset < t.Size {
			return
		}
		if c.next, c.offset = c.next+1, 0; c.next == len(c.Transfers) {
			c.doneAt = max(c.doneAt, at)
			u.ready &^= c.slot
			u.flying |= c.slot
			return
		}
	}
}

// cut books the requests of one transfer from a cycle until another. A request
// lies within a line on both sides, so addresses that differ in their low
// seven bits take two for each line.
func (u *Unit) cut(c *Command, t *Transfer, at, end uint64) {
	model, bus := u.chip.model, u.chip.bus
	get := c.Op.is(gets)
	side, latency, interval := u.port.side(get), c.lane.latency, c.lane.interval
	var from, to *port
	if t.peer != nil {
		from, to, latency, interval = u.port, t.peer.port, model.PeerLatency.Value, slotCycles
		if get {
			from, to = to, from
		}
	}
	offset, pace, doneAt, lines := c.offset, at, c.doneAt, uint64(0)
	for ; offset < t.Size && at < end; at = max(pace, u.window.next()) {
		ea := t.EA + uint64(offset)
		var served uint64
		if from == nil {
			served = bus.serveMemory(side, ea, at)
		} else {
			served = bus.servePeer(from, to, at)
		}
		u.window.add(served + latency)
		pace, doneAt = at+interval, max(doneAt, served+latency)
		offset += memory.LineSize - max(uint32(ea)%memory.LineSize, (t.LSA+offset)%memory.LineSize)
		lines++
	}
	offset = min(offset, t.Size)
	c.remaining -= offset - c.offset
	c.offset, c.doneAt, c.lane.next = offset, doneAt, pace
	u.portLines += lines
	if t.peer != nil && !t.Registers {
		t.peer.portLines += lines
	}
}

// streams reports whether a transfer is of whole lines that need nothing of the bus but memory.
func (u *Unit) streams(t *Transfer) bool {
	return t.peer == nil && !u.port.peered && t.Size > 0 && (uint32(t.EA)|t.LSA|t.Size)%memory.LineSize == 0
}

// cutLines is cut for whole lines of memory, which is what a stream spends its time on.
func (u *Unit) cutLines(c *Command, t *Transfer, at, end uint64) {
	first, beyond := (t.EA+uint64(c.offset))/memory.LineSize, (t.EA+uint64(t.Size))/memory.LineSize
	reached, answered := u.chip.bus.serveRun(&u.window, c.lane, first, beyond, at, end)
	c.doneAt = max(c.doneAt, answered)
	u.countLines(c, reached-first)
}

func (u *Unit) countLines(c *Command, lines uint64) {
	size := uint32(lines) * memory.LineSize
	c.offset, c.remaining, u.portLines = c.offset+size, c.remaining-size, u.portLines+lines
}

// Horizon returns a cycle before which none of the unit's commands can move
// data, so that its SPU may run that far without looking.
func (u *Unit) Horizon() uint64 {
	horizon := uint64(clock.Never)
	for c := range u.each(u.ready | u.flying) {
		at := c.doneAt
		if u.ready&c.slot != 0 {
			at = max(at, u.earliest(c)+uint64(c.remaining/memory.LineSize)*slotCycles)
		}
		horizon = min(horizon, at)
	}
	return horizon
}

// Busy reports whether some command will make progress without the SPU's help.
func (u *Unit) Busy() bool { return u.ready|u.flying != 0 }

// StolenTenths returns the tenths of a cycle that DMA has taken from the SPU
// since the last call, given that the SPU used the local-store port in so many
// of so many cycles. DMA has priority, and meets the SPU by chance.
func (u *Unit) StolenTenths(portUses, cycles uint64) uint64 {
	lines := u.portLines
	u.portLines = 0
	if lines == 0 || portUses == 0 || cycles == 0 {
		return 0
	}
	return (lines*u.chip.model.PortTheft.Value*min(portUses, cycles) + cycles/2) / cycles
}
