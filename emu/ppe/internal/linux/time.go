package linux

import (
	"math"
	"time"

	"github.com/spukit/spukit/emu/internal/guestfs"
)

// Every clock, the calendar and the CPU clocks too, shows the simulated time since the run began.

const (
	clockTicks   = 100           // a second, for times
	absoluteTime = 1             // a flag of clock_nanosleep
	longestTime  = math.MaxInt32 // seconds
)

// timeSize is the size of each of the two fields of a timespec or timeval.
type timeSize uint64

type timedCall func(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno)

// longTime and time64 make the old system call and the one that 32-bit programs have for 64-bit times.
func longTime(call timedCall) Syscall {
	return func(t *Thread, args *[6]uint64) (uint64, Errno) { return call(t, args, timeSize(t.PointerSize())) }
}

func time64(call timedCall) Syscall {
	return func(t *Thread, args *[6]uint64) (uint64, Errno) { return call(t, args, 8) }
}

func (size timeSize) encode(d, unit time.Duration) []byte {
	return numbers(uint64(size), uint64(d/time.Second), uint64(d%time.Second/unit))
}

func (p *Process) now() time.Duration { return p.machine.Duration(p.machine.Now()) }

// until returns the time left before a cycle.
func (p *Process) until(cycle uint64) time.Duration {
	return p.machine.Duration(cycle - min(cycle, p.machine.Now()))
}

// readTime returns in cycles, rounded up, a time given in seconds and units.
func (p *Process) readTime(addr uint64, size timeSize, unit time.Duration) (uint64, Errno) {
	fields, errno := p.readNumbers(addr, uint64(size), 2)
	fraction := time.Duration(p.signed(fields[1])) // a 32-bit program may leave padding in the upper half
	if errno == 0 && (fields[0]>>(8*size-1) != 0 || fraction < 0 || fraction >= time.Second/unit) {
		errno = guestfs.EINVAL
	}
	d := time.Duration(min(fields[0], longestTime))*time.Second + fraction*unit
	if errno != 0 || d == 0 {
		return 0, errno
	}
	return p.machine.Cycles(d) + 1, 0
}

// deadline returns the cycle that a timespec stands for.
func (p *Process) deadline(addr uint64, size timeSize, absolute bool) (uint64, Errno) {
	cycles, errno := p.readTime(addr, size, time.Nanosecond)
	if !absolute {
		cycles += p.machine.Now()
	}
	return cycles, errno
}

func never() bool { return false }

// sleep returns EINTR if a signal comes before the deadline.
func (t *Thread) sleep(deadline uint64) Errno {
	if t.Wait("a signal", deadline, never) == guestfs.EINTR {
		return guestfs.EINTR
	}
	return 0
}

func sysClockGettime(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	return t.put(args[1], size.encode(t.now(), time.Nanosecond))
}

func sysClockGetres(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	return t.offer(args[1], size.encode(time.Nanosecond, time.Nanosecond))
}

func sysGettimeofday(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	if _, errno := t.offer(args[1], numbers(4, 0, 0)); errno != 0 {
		return 0, errno
	}
	return t.offer(args[0], size.encode(t.now(), time.Microsecond))
}

func sysTime(t *Thread, args *[6]uint64) (uint64, Errno) {
	seconds := uint64(t.now() / time.Second)
	_, errno := t.offer(args[0], t.Longs(seconds))
	return seconds, errno
}

func sysTimes(t *Thread, args *[6]uint64) (uint64, Errno) {
	ticks := uint64(t.now() / (time.Second / clockTicks))
	_, errno := t.offer(args[0], t.Longs(ticks, 0, 0, 0))
	return ticks, errno
}

func sysGetrusage(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	const otherFields = 16
	return t.put(args[1], append(size.encode(t.now(), time.Microsecond), make([]byte, otherFields*size)...))
}

func sysNanosleep(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	return sysClockNanosleep(t, &[6]uint64{2: args[0], 3: args[1]}, size)
}

func sysClockNanosleep(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	absolute := args[1]&absoluteTime != 0
	deadline, errno := t.deadline(args[2], size, absolute)
	if errno != 0 {
		return 0, errno
	}
	if errno = t.sleep(deadline); errno != 0 && !absolute {
		t.offer(args[3], size.encode(t.until(deadline), time.Nanosecond))
	}
	return 0, errno
}
