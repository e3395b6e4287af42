package debug

import (
	"errors"
	"slices"
)

// A replay runs the program again up to a moment. Going backwards takes two: one searches the
// past for the moment to go to, and the next stops there.
type replay struct {
	until   uint64
	reasons []string // to give on arriving

	// A search ends at the latest breakpoint or watchpoint, or at the steps-th latest moment that matches.
	search  bool
	matches func(*thread) bool // may be nil
	steps   int
	matched []uint64
	hit     uint64
}

const firstMoment = 1

// goBack starts a search of all that lies before now.
func (d *Debugger) goBack(steps int, matches func(*thread) bool) error {
	return d.startReplay(&replay{until: d.now, search: true, matches: matches, steps: steps})
}

func (d *Debugger) startReplay(r *replay) error {
	if d.usesFiles && r.until > firstMoment {
		return errors.New("cannot go backwards with --dir: the program would work on its files a second time")
	}
	d.replay = r
	for _, p := range d.points {
		p.unbind()
	}
	return errRelaunch
}

// beforeInReplay is before for a replay. Previous is the moment of the thread's last instruction.
func (d *Debugger) beforeInReplay(t *thread, previous uint64) bool {
	r := d.replay
	if changes := d.changes(t); r.search && len(changes) > 0 {
		r.hit, r.reasons = previous, changes // going backwards ends before the change
	}
	for _, e := range d.edits {
		if e.at == d.now {
			_ = d.threads[e.thread].scope().Set(e.assignment) // it worked the first time
			d.settleWatches()
		}
	}
	if d.now >= r.until || d.interrupted.Load() {
		return true
	}
	if !r.search {
		return false
	}
	if hit := d.breakpointAt(t); hit != nil {
		r.hit, r.reasons = d.now, []string{hit.String()}
	}
	if r.matches != nil && r.matches(t) {
		if r.matched = append(r.matched, d.now); len(r.matched) > r.steps {
			r.matched = r.matched[1:]
		}
	}
	return false
}

// arrive ends a replay, and reports whether another must follow it.
func (d *Debugger) arrive() (again bool) {
	r := d.replay
	if d.now < r.until || !r.search {
		d.replay = nil
		if d.now == r.until {
			d.reasons = r.reasons
		}
		d.edits = slices.DeleteFunc(d.edits, func(e edit) bool { return e.at > d.now })
		return false
	}
	next := &replay{until: r.hit, reasons: r.reasons}
	if len(r.matched) == r.steps && r.matched[0] > r.hit {
		next = &replay{until: r.matched[0]}
	}
	if next.until == 0 {
		next = &replay{until: firstMoment, reasons: []string{"The program is back at its start."}}
	}
	return errors.Is(d.startReplay(next), errRelaunch)
}
