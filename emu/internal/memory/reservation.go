package memory

import "slices"

// A Reservation is one processor's claim on a line of memory, as getllar and
// lwarx make. Any write to the line ends it. The zero value holds nothing.
type Reservation struct {
	// Lost, if set, is called when a write ends the reservation.
	Lost func()

	line uint64
	held bool
}

// Holds reports whether the reservation is on the line of an address.
func (r *Reservation) Holds(addr uint64) bool { return r.held && r.line == addr&^(LineSize-1) }

// Reserve moves a reservation to the line of an address.
func (s *Space) Reserve(r *Reservation, addr uint64) {
	if !r.held {
		s.held = append(s.held, r)
	}
	r.line, r.held = addr&^(LineSize-1), true
	if l := s.pages.leaf(addr); l != nil && l.lent[pageIndex(addr)] {
		l.lent[pageIndex(addr)] = false
		s.epoch++
	}
}

// Release ends a reservation without calling Lost.
func (s *Space) Release(r *Reservation) {
	if r.held {
		r.held = false
		i := slices.Index(s.held, r)
		s.held = slices.Delete(s.held, i, i+1)
	}
}

func (r *Reservation) within(addr, size uint64) bool {
	return r.line < addr+size && addr < r.line+LineSize
}

func (s *Space) reserved(addr, size uint64) bool {
	return slices.ContainsFunc(s.held, func(r *Reservation) bool { return r.within(addr, size) })
}

// cancel ends the reservations in a range.
func (s *Space) cancel(addr, size uint64) {
	for i := 0; i < len(s.held); {
		r := s.held[i]
		if !r.within(addr, size) {
			i++
			continue
		}
		s.Release(r)
		if r.Lost != nil {
			r.Lost()
		}
	}
}
