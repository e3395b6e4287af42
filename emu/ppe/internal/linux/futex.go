package linux

import (
	"slices"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/internal/guestfs"
)

// The operations of futex, without the flags for privacy and the choice of clock.
const (
	futexWaitFor        = 0
	futexWake           = 1
	futexRequeue        = 3
	futexCompareRequeue = 4
	futexWaitUntil      = 9
	futexWakeBits       = 10
	futexOperation      = 0x7f

	anyBits = 0xffffffff
)

type futexWait struct {
	addr  uint64
	bits  uint32
	woken bool
}

func sysFutex(t *Thread, args *[6]uint64, size timeSize) (uint64, Errno) {
	addr, operation, value, bits := args[0], args[1]&futexOperation, uint32(args[2]), uint32(anyBits)
	if operation == futexWaitUntil || operation == futexWakeBits {
		bits = uint32(args[5])
	}
	if addr%4 != 0 || bits == 0 {
		return 0, guestfs.EINVAL
	}
	switch operation {
	case futexWaitFor, futexWaitUntil:
		deadline, errno := emu.Forever, Errno(0)
		if args[3] != 0 {
			deadline, errno = t.deadline(args[3], size, operation == futexWaitUntil)
		}
		if errno == 0 {
			errno = t.expect(addr, value)
		}
		if errno != 0 {
			return 0, errno
		}
		return 0, t.waitOnFutex(futexWait{addr: addr, bits: bits}, deadline)
	case futexWake, futexWakeBits:
		return t.wake(addr, value, bits), 0
	case futexCompareRequeue:
		if errno := t.expect(addr, uint32(args[5])); errno != 0 {
			return 0, errno
		}
		fallthrough
	case futexRequeue:
		woken, moved := t.wake(addr, value, bits), uint64(0)
		for _, waiter := range t.waiters {
			if waiter.futex.addr == addr && moved < args[3] {
				waiter.futex.addr = args[4]
				moved++
			}
		}
		return woken + moved, 0
	}
	return 0, guestfs.ENOSYS
}

func (p *Process) expect(addr uint64, value uint32) Errno {
	found, errno := p.readNumbers(addr, 4, 1)
	if errno == 0 && found[0] != uint64(value) {
		return guestfs.EAGAIN
	}
	return errno
}

func (t *Thread) waitOnFutex(wait futexWait, deadline uint64) Errno {
	t.futex, t.waiters = wait, append(t.waiters, t)
	errno := t.Wait("", deadline, func() bool { return t.futex.woken })
	t.waiters = slices.DeleteFunc(t.waiters, func(other *Thread) bool { return other == t })
	if errno == guestfs.EINTR && deadline == emu.Forever {
		return errRestart
	}
	return errno
}

// wake wakes up to limit of the threads that wait on a futex, and returns how many.
func (p *Process) wake(addr uint64, limit, bits uint32) (woken uint64) {
	p.waiters = slices.DeleteFunc(p.waiters, func(t *Thread) bool {
		if t.futex.addr == addr && t.futex.bits&bits != 0 && woken < uint64(limit) {
			t.futex.woken = true
			woken++
		}
		return t.futex.woken
	})
	return woken
}
