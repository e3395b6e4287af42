package check

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spukit/spukit/emu/internal/mfc"
	"github.com/spukit/spukit/emu/internal/spu"
	"github.com/spukit/spukit/isa"
)

const addressMask = isa.LocalStoreSize - 1

// A flight is a range of local store that a command may use at any moment:
// its buffer, or its list. The range may wrap around.
type flight struct {
	command     *mfc.Command
	start, size uint32
	written     bool
	isList      bool
	reach       span // bounds the effective addresses of a buffer
}

// A span is a range of effective addresses.
type span struct{ from, to uint64 }

func (s span) meets(t span) bool { return s.from < t.to && t.from < s.to }

// meets reports whether a range overlaps the flight, and where it first does.
func (f *flight) meets(start, size uint32) (uint32, bool) {
	if (start-f.start)&addressMask < f.size {
		return start, true
	}
	return f.start, (f.start-start)&addressMask < size
}

func (f *flight) watches() spu.Watch {
	if f.written {
		return spu.CheckLoads | spu.CheckStores
	}
	return spu.CheckStores
}

// isWatchedBy reports whether another flight needs every watch that this one has set.
func (f *flight) isWatchedBy(other flight) bool {
	return (other.written || !f.written) && (f.start-other.start)&addressMask+f.size <= other.size
}

// follow keeps the flights, and the core's watches, in step with the queue. The
// proxy queue is left out: a program may well poll for what the host sends.
func (c *Checker) follow(phase mfc.Phase, command *mfc.Command) {
	switch {
	case command.Proxy || !command.Op.IsGet() && !command.Op.IsPut():
	case phase == mfc.Planned:
		c.takeOff(bufferOf(command))
		if command.ListSize > 0 {
			c.takeOff(flight{command: command, start: command.ListAddr, size: command.ListSize, isList: true})
		}
	case phase == mfc.Moved:
		c.land(command)
	}
}

func bufferOf(command *mfc.Command) flight {
	f := flight{command: command, written: command.Op.IsGet(), reach: span{from: math.MaxUint64}}
	for _, t := range command.Transfers {
		if t.Size == 0 {
			continue
		}
		if f.size == 0 {
			f.start = t.LSA
		}
		gap := (t.LSA - f.start - f.size) & addressMask // small elements leave some
		f.size = min(f.size+gap+t.Size, isa.LocalStoreSize)
		// Programs send signals and use locks in no particular order.
		if !t.Registers && !command.Op.IsImmediate() {
			f.reach = span{min(f.reach.from, t.EA), max(f.reach.to, t.EA+uint64(t.Size))}
		}
	}
	return f
}

func (c *Checker) takeOff(f flight) {
	if f.size == 0 {
		return
	}
	for i := range c.flights {
		if other := &c.flights[i]; other.command != f.command && !f.command.Ordered(other.command) {
			c.compare(&f, other)
		}
	}
	c.flights = append(c.flights, f)
	c.Core.SetWatch(f.start, f.size, f.watches())
}

func (c *Checker) land(command *mfc.Command) {
	for i := len(c.flights) - 1; i >= 0; i-- {
		if c.flights[i].command != command {
			continue
		}
		f := c.flights[i]
		c.flights = slices.Delete(c.flights, i, i+1)
		if slices.ContainsFunc(c.flights, f.isWatchedBy) { // as a stream's put is by the get behind it
			continue
		}
		c.Core.ClearWatch(f.start, f.size, f.watches())
		for j := range c.flights {
			other := &c.flights[j]
			if _, shared := other.meets(f.start&^15, (f.start%16+f.size+15)&^15); shared {
				c.Core.SetWatch(other.start, other.size, other.watches())
			}
		}
	}
}

// compare reports two unordered commands if the outcome depends on which goes first.
func (c *Checker) compare(f, other *flight) {
	lsa, local := other.meets(f.start, f.size)
	local = local && (f.written || other.written)
	var ea uint64
	remote := !local && (!f.written || !other.written) && f.reach.meets(other.reach)
	if remote {
		ea, remote = c.commonAddress(f.command, other.command)
	}
	later, earlier := f.command, other.command
	if !local && !remote || !c.isNew(DMAOverlap, later.Site) {
		return
	}
	where := fmt.Sprintf("effective address %#x", ea)
	if local {
		where = "local store at " + c.Address(lsa)
	}
	remedy := "wait " + waitFor(earlier) + " first"
	if !later.Op.IsImmediate() && !earlier.Op.IsImmediate() {
		remedy += ", or issue this one on that tag with a fence"
	}
	c.warn(DMAOverlap, later.Site,
		fmt.Sprintf("unordered DMA commands overlap: this %v and a %v in flight both use %s", later.Op, earlier.Op, where),
		advice("this one is a %v", later.Request),
		c.Note(earlier.Site, fmt.Sprintf("the other is a %v", earlier.Request)),
		advice("commands complete in any order, even within a tag; %s", remedy))
}

// commonAddress finds an effective address that two commands both use. Lists
// may interleave without touching, so their bounds do not settle it.
func (c *Checker) commonAddress(one, other *mfc.Command) (uint64, bool) {
	for i, command := range [...]*mfc.Command{one, other} {
		spans := c.spans[i][:0]
		for _, t := range command.Transfers {
			if t.Size > 0 && !t.Registers {
				spans = append(spans, span{t.EA, t.EA + uint64(t.Size)})
			}
		}
		slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
		c.spans[i] = spans
	}
	for a, b := c.spans[0], c.spans[1]; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0].meets(b[0]):
			return max(a[0].from, b[0].from), true
		case a[0].to <= b[0].from:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return 0, false
}

func waitFor(command *mfc.Command) string {
	if command.Op.IsImmediate() {
		return "for MFC_RdAtomicStat"
	}
	return fmt.Sprintf("for tag %d", command.Tag)
}

// access looks at a load or store of a quadword that is watched.
func (c *Checker) access(a spu.Access) {
	for i := range c.flights {
		f := &c.flights[i]
		if _, met := f.meets(a.Address, 16); !met || !f.written && (!a.Store || c.spares(f, a)) {
			continue
		}
		if site := c.Site(a.PC); c.isNew(DMARace, site) {
			c.race(site, a, f)
		}
		return
	}
}

// spares reports whether a store only updates the neighbours of a few bytes that are being read.
func (c *Checker) spares(f *flight, a spu.Access) bool {
	first, _ := f.meets(a.Address, 16)
	from := first % 16
	to := min(16, from+f.size-(first-f.start)&addressMask)
	var value [16]byte
	a.Value.Put(value[:])
	return to-from < 16 && bytes.Equal(value[from:to], c.Core.LS[a.Address+from:a.Address+to])
}

func (c *Checker) race(site mfc.Site, a spu.Access, f *flight) {
	access, use := "load from", "is still reading it"
	if a.Store {
		access = "store to"
	}
	switch {
	case f.written:
		use = "is still filling it"
	case f.isList:
		use = "is still reading its list there"
	}
	remedy := "wait " + waitFor(f.command)
	if !f.command.Op.IsImmediate() {
		remedy += fmt.Sprintf(" (mask %#x)", uint32(1)<<f.command.Tag)
	}
	c.warn(DMARace, site, fmt.Sprintf("%s %s while a DMA %v in flight %s", access, c.Address(a.Address), f.command.Op, use),
		c.Note(f.command.Site, fmt.Sprintf("the transfer was issued here: %v", f.command.Request)),
		advice("%s before you touch the buffer", remedy))
}

// Exit says that the program has ended at a site, with some commands in its queue.
func (c *Checker) Exit(site mfc.Site, queue []*mfc.Command) {
	for _, command := range queue {
		if !command.Proxy && command.Op.IsPut() && !command.Op.IsImmediate() && command.Size > 0 && c.isNew(PutsInFlight, command.Site) {
			c.warn(PutsInFlight, command.Site, fmt.Sprintf("the program exits with this put still in flight (%v)", command.Request),
				c.Note(site, "the program ends here"),
				advice("the host may read the result before it arrives; wait %s before the exit", waitFor(command)))
		}
	}
}
