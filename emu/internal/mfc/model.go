package mfc

import "math/bits"

// A Parameter is a number in a machine's table, and where it comes from.
type Parameter struct {
	Value    uint64
	Measured bool // on that machine; otherwise the value is assumed
}

func measured(value uint64) Parameter { return Parameter{value, true} }
func assumed(value uint64) Parameter  { return Parameter{value, false} }

// These are the same on every machine. As constants, they make booking a line much quicker.
const (
	inFlight  = 16 // requests that one MFC keeps going at once; measured on a PS3
	bankCount = 16 // of memory, interleaved by line; assumed
)

// A Model is the table of one machine. Times are in SPU cycles.
type Model struct {
	Name       string
	SPEs       int
	PowerXCell bool // PowerXCell 8i in place of the original Cell/B.E.

	ClockHz    Parameter
	TimebaseHz Parameter // the rate of the decrementer

	Startup     Parameter // from a command to its first bus request
	GetLatency  Parameter // round trip of a request that reads memory
	PutLatency  Parameter // round trip of a request that writes memory
	PeerLatency Parameter // round trip of a request to another SPE
	PutInterval Parameter // between two of an MFC's writes to memory
	ListElement Parameter // between two elements of lists
	BankTime    Parameter // between two different lines of one bank
	LockLine    Parameter // getllar of a cached line, and putllc
	UnlockLine  Parameter // putlluc of a cached line
	TagQuery    Parameter // from a tag update request to the earliest read of its status
	PortTheft   Parameter // tenths of a cycle that a line of DMA takes from unbroken loads
	HostAccess  Parameter // a host thread's access to an SPE's registers
	TimeSlice   Parameter // a turn on an SPE while other contexts wait for one
	Switch      Parameter // saving one context and restoring another
}

// PS3 returns the table of the PlayStation 3 under Linux.
func PS3() Model {
	return Model{
		Name: "ps3", SPEs: 6,
		ClockHz:     measured(3_192_000_000),
		TimebaseHz:  measured(79_800_000),
		Startup:     measured(65),
		GetLatency:  measured(470),
		PutLatency:  measured(270),
		PeerLatency: assumed(215),
		PutInterval: measured(18),
		ListElement: measured(57),
		BankTime:    assumed(128),
		LockLine:    measured(203),
		UnlockLine:  measured(180),
		TagQuery:    measured(76),
		PortTheft:   measured(14),
		HostAccess:  assumed(320),
		TimeSlice:   assumed(3_200_000),
		Switch:      assumed(64_000),
	}
}

// QS20 returns the table of IBM's blade with two Cell/B.E. chips.
func QS20() Model {
	m := blade("qs20")
	m.TimebaseHz = measured(14_318_000)
	return m
}

// QS22 returns the table of IBM's blade with two PowerXCell 8i chips.
func QS22() Model {
	m := blade("qs22")
	m.PowerXCell = true
	m.TimebaseHz = assumed(26_666_666)
	return m
}

// blade assumes that a blade's transfers take the cycles measured on a PS3.
func blade(name string) Model {
	m := PS3()
	m.Name, m.SPEs, m.ClockHz = name, 16, assumed(3_200_000_000)
	for _, p := range []*Parameter{
		&m.Startup, &m.GetLatency, &m.PutLatency, &m.PutInterval, &m.ListElement,
		&m.LockLine, &m.UnlockLine, &m.TagQuery, &m.PortTheft,
	} {
		p.Measured = false
	}
	return m
}

// Ticks returns how often the timebase has ticked by a cycle.
func (m *Model) Ticks(cycle uint64) uint64 {
	hi, lo := bits.Mul64(cycle, m.TimebaseHz.Value)
	ticks, _ := bits.Div64(hi, lo, m.ClockHz.Value)
	return ticks
}

// cycleOf returns the first cycle by which the timebase has made some ticks.
func (m *Model) cycleOf(ticks uint64) uint64 {
	hi, lo := bits.Mul64(ticks, m.ClockHz.Value)
	cycle, rest := bits.Div64(hi, lo, m.TimebaseHz.Value)
	return cycle + min(rest, 1)
}
