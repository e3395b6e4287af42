package emu

// Events is a set of the conditions of an SPE that a host can wait for. They
// are states: one holds for as long as its cause does.
type Events uint8

// The events.
const (
	InterruptMailboxFull Events = 1 << iota
	InMailboxHasRoom
	DMAIdle // the proxy queue is empty
	Stopped // it has run and is not running now
	OutMailboxFull
)

// Events returns the conditions that hold now. It takes no simulated time.
func (s *SPE) Events() (events Events) {
	mail := s.mailboxes()
	for i, holds := range [...]bool{
		mail.Interrupt > 0, mail.InFree > 0, s.unit.ProxyBusy() == 0, !s.active && s.stop.Reason != NotStarted, mail.Out > 0,
	} {
		if holds {
			events |= 1 << i
		}
	}
	return events
}

// WaitEvent waits until one of some events holds for one of some SPEs, and
// returns the first such SPE with those of the events that hold. At the cycle
// deadline it returns nil.
func (t *Thread) WaitEvent(events Events, deadline uint64, spes ...*SPE) (spe *SPE, held Events) {
	t.access()
	t.WaitUntil("an event of an SPE", deadline, func() bool {
		for _, spe = range spes {
			if held = spe.Events() & events; held != 0 {
				return true
			}
		}
		spe = nil
		return false
	})
	return spe, held
}
