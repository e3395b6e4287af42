package mfc

import (
	"math/bits"

	"github.com/spukit/spukit/emu/internal/memory"
)

// Time on the bus is cut into slots, each as long as a line takes to pass a
// port. Memory, and each direction of each SPE's port, carries one line a
// slot, and a request takes the first slot that is free in everything it
// needs. That alone gives the 25.6 GB/s of a port and of memory.

// A calendar records which slots of one resource are taken. It is a ring of
// 64-slot pages, far longer than any backlog, so that old pages are simply reused.
type calendar [128]calendarPage

type calendarPage struct{ number, taken uint64 }

func (c *calendar) page(number uint64) *calendarPage {
	p := &c[number%uint64(len(c))]
	if p.number != number {
		*p = calendarPage{number: number}
	}
	return p
}

func (c *calendar) take(slot uint64) { c.page(slot / 64).taken |= 1 << (slot % 64) }

// takeFirst takes the first free slot from a given one.
func (c *calendar) takeFirst(slot uint64) uint64 {
	for ; ; slot = slot&^63 + 64 {
		p := c.page(slot / 64)
		if free := ^p.taken &^ (1<<(slot%64) - 1); free != 0 {
			p.taken |= free & -free
			return slot&^63 + uint64(bits.TrailingZeros64(free))
		}
	}
}

func (c *calendar) isFree(slot uint64) bool { return c.page(slot/64).taken>>(slot%64)&1 == 0 }

// firstFree returns the first slot, from a given one, that is free in both calendars.
func firstFree(a, b *calendar, slot uint64) uint64 {
	for ; ; slot = slot&^63 + 64 {
		if free := ^(a.page(slot/64).taken | b.page(slot/64).taken) >> (slot % 64); free != 0 {
			return slot + uint64(bits.TrailingZeros64(free))
		}
	}
}

// A port joins a physical SPE to the bus.
type port struct {
	in, out calendar
	chip    int
	stop    int  // place on the rings
	peered  bool // it has carried a line between SPEs
}

// side returns the calendar that a line of memory must also find free. There
// is none until SPEs use the port, since memory is no faster than a port is.
func (p *port) side(inward bool) *calendar {
	switch {
	case !p.peered:
		return nil
	case inward:
		return &p.in
	}
	return &p.out
}

// A bank of memory needs a rest between lines.
type bank struct {
	line uint64 // the last one served
	free uint64 // the first slot for another
}

const (
	slotCycles  = 16 // 16 bytes a bus cycle, at half the core clock
	spesPerChip = 8
	ringStops   = 12 // the PPE, four SPEs, two I/O ports, four SPEs, memory
	ringLoad    = 3  // transfers on one ring at once
	busLoad     = 8  // transfers on all four: one starts every bus cycle
)

// A ringSlot is one slot's traffic between the SPEs of a chip. Rings 0 and 1
// run one way, 2 and 3 the other.
type ringSlot struct {
	slot     uint64
	segments [4]uint16
	load     [4]uint8
	total    uint8
}

type bus struct {
	bankSlots uint64
	ports     []port
	memory    calendar
	idleFrom  uint64 // no slot of memory is taken from this one on
	banks     [bankCount]bank
	rings     [][1024]ringSlot // for each chip
	links     []calendar       // out of each chip
}

func newBus(m *Model) *bus {
	chips := (m.SPEs + spesPerChip - 1) / spesPerChip
	b := &bus{
		bankSlots: m.BankTime.Value / slotCycles,
		ports:     make([]port, m.SPEs),
		rings:     make([][1024]ringSlot, chips),
		links:     make([]calendar, chips),
	}
	for i := range b.ports {
		n := i % spesPerChip
		b.ports[i].chip, b.ports[i].stop = i/spesPerChip, 1+n+n/4*2
	}
	return b
}

func (b *bus) bank(line uint64) *bank { return &b.banks[line%bankCount] }

// serveMemory books a line of memory and one direction of a port for a request
// made in some cycle, and returns the cycle in which it is served.
func (b *bus) serveMemory(port *calendar, addr, cycle uint64) uint64 {
	line := addr / memory.LineSize
	bank := b.bank(line)
	earliest := bank.free
	if bank.line == line {
		earliest -= min(earliest, b.bankSlots)
	}
	slot := max(cycle/slotCycles, earliest)
	if port != nil {
		slot = firstFree(&b.memory, port, slot)
		port.take(slot)
	}
	slot = b.memory.takeFirst(slot)
	b.idleFrom = max(b.idleFrom, slot+1)
	bank.line, bank.free = line, slot+b.bankSlots
	return max(cycle, slot*slotCycles)
}

// serveRun is serveMemory for the lines up to beyond, where no port matters. The first is asked for
// at a cycle; each other as soon as the lane and the window allow, and before end. It returns the
// first line that it has not served, and the cycle of the latest answer.
func (b *bus) serveRun(w *window, l *lane, line, beyond, at, end uint64) (reached, answered uint64) {
	own := w.made - line // from a line's number to its request's
	for line < beyond && at < end {
		page := b.memory.page(at / slotCycles / 64)
		taken, pageEnd := page.taken, min(end, (page.number+1)*64*slotCycles)
		for ; at < pageEnd && line < beyond; at = max(at, w.opens[(line+own)%inFlight]) {
			slot, bank, served := at/slotCycles, b.bank(line), at
			if taken&(1<<(slot%64)) != 0 || bank.free > slot {
				slot = max(slot, bank.free)
				if slot += uint64(bits.TrailingZeros64(^taken >> (slot % 64))); slot/64 != page.number || bank.line == line {
					break
				}
				served = slot * slotCycles
				answered = max(answered, served+l.latency)
			}
			taken |= 1 << (slot % 64)
			bank.line, bank.free = line, slot+b.bankSlots
			w.opens[(line+own)%inFlight] = served + l.latency
			line, at = line+1, at+l.interval
			l.next = at
		}
		page.taken = taken
		b.idleFrom = max(b.idleFrom, page.number*64+uint64(bits.Len64(taken)))
		if at < pageEnd && line < beyond { // a line that repeats, or is put off to another page
			answer := b.serveMemory(nil, line*memory.LineSize, at) + l.latency
			w.opens[(line+own)%inFlight], answered = answer, max(answered, answer)
			line, l.next = line+1, at+l.interval
			at = max(l.next, w.opens[(line+own)%inFlight])
		}
	}
	w.made = line + own
	return line, max(answered, l.lastAnswer())
}

// servePeer is serveMemory for a line that goes from one SPE to another.
func (b *bus) servePeer(from, to *port, cycle uint64) uint64 {
	slot := firstFree(&from.out, &to.in, cycle/slotCycles)
	for !b.route(from, to, slot) {
		slot = firstFree(&from.out, &to.in, slot+1)
	}
	from.out.take(slot)
	to.in.take(slot)
	from.peered, to.peered = true, true
	return max(cycle, slot*slotCycles)
}

// route books a path between two ports, if one is free in a slot. A line goes
// the shorter way round, and shares a ring only with lines on other stretches of it.
func (b *bus) route(from, to *port, slot uint64) bool {
	if from.chip != to.chip {
		link := &b.links[from.chip]
		free := link.isFree(slot)
		link.take(slot)
		return free
	}
	traffic := &b.rings[from.chip][slot%uint64(len(b.rings[0]))]
	if traffic.slot != slot {
		*traffic = ringSlot{slot: slot}
	}
	for ring := range traffic.segments {
		first, last := from.stop, to.stop
		if ring >= 2 {
			first, last = last, first
		}
		hops := (last - first + ringStops) % ringStops
		stretch := (uint32(1)<<hops - 1) << first
		path := uint16((stretch | stretch>>ringStops) & (1<<ringStops - 1))
		if hops <= ringStops/2 && traffic.segments[ring]&path == 0 && traffic.load[ring] < ringLoad && traffic.total < busLoad {
			traffic.segments[ring] |= path
			traffic.load[ring]++
			traffic.total++
			return true
		}
	}
	return false
}
