package linux

import (
	"time"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/internal/guestfs"
)

// timerSignals are those of ITIMER_REAL, ITIMER_VIRTUAL and ITIMER_PROF, which all count the simulated time.
var timerSignals = [...]Signal{sigAlarm, sigVirtualAlarm, sigProfile}

const realTimer = 0

// A timer is in cycles. It is off when due is 0.
type timer struct{ due, interval uint64 }

// keepTimers sends a timer's signal whenever it is due. It returns only if that ends the program.
func (p *Process) keepTimers(kernel *emu.Thread) error {
	for {
		set, first, deadline := p.timers, 0, emu.Forever
		for i, each := range set {
			if each.due != 0 && each.due < deadline {
				first, deadline = i, each.due
			}
		}
		if kernel.WaitUntil("", deadline, func() bool { return p.timers != set }) {
			continue
		}
		p.setTimer(uint64(first), set[first].interval, set[first].interval)
		if err := p.send(timerSignals[first], nil); err != nil {
			return err
		}
		kernel.Sleep(1) // lets a thread take it
	}
}

func (p *Process) setTimer(which, cycles, interval uint64) {
	if p.timers[which] = (timer{interval: interval}); cycles != 0 {
		p.timers[which].due = p.machine.Now() + cycles
	}
}

func sysAlarm(t *Thread, args *[6]uint64) (uint64, Errno) {
	left := t.until(t.timers[realTimer].due)
	t.setTimer(realTimer, t.machine.Cycles(time.Duration(uint32(args[0]))*time.Second), 0)
	return uint64((left + time.Second - 1) / time.Second), 0
}

func sysGetitimer(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	if args[0] >= uint64(len(t.timers)) {
		return 0, guestfs.EINVAL
	}
	interval, left := t.machine.Duration(t.timers[args[0]].interval), t.until(t.timers[args[0]].due)
	return t.offer(args[1], append(size.encode(interval, time.Microsecond), size.encode(left, time.Microsecond)...))
}

func sysSetitimer(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	var cycles [2]uint64 // the interval, then the first wait
	for i := range cycles {
		var errno Errno
		if cycles[i], errno = t.readTime(args[1]+uint64(2*i)*uint64(size), size, time.Microsecond); errno != 0 {
			return 0, errno
		}
	}
	_, errno := sysGetitimer(t, &[6]uint64{args[0], args[2]}, size)
	if errno == 0 {
		t.setTimer(args[0], cycles[1], cycles[0])
	}
	return 0, errno
}
