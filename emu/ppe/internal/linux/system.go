package linux

import (
	"fmt"
	"strings"

	"github.com/spukit/spukit/emu/internal/guestfs"
	"github.com/spukit/spukit/emu/internal/memory"
	"github.com/spukit/spukit/internal/inside"
)

// This file describes the system that a program believes it runs on.

// Chips returns the number of Cell processors in the machine.
func (p *Process) Chips() int {
	const spesOnChip = 8
	return (p.machine.PhysicalSPEs() + spesOnChip - 1) / spesOnChip
}

// processors counts hardware threads, of which a PPE has two.
func (p *Process) processors() int { return 2 * p.Chips() }

// systemFile returns the made-up contents of the few files that programs expect of any system.
func (p *Process) systemFile(path string) (contents string, exists bool) {
	switch path {
	case "/dev/null":
		return "", true
	case "/sys/devices/system/cpu/online", "/sys/devices/system/cpu/possible":
		return fmt.Sprintf("0-%d\n", p.processors()-1), true
	case "/proc/cpuinfo":
		var text strings.Builder
		model := inside.Of(p.machine).Parameters()
		for i := range p.processors() {
			fmt.Fprintf(&text, "processor\t: %d\ncpu\t\t: Cell Broadband Engine, altivec supported\nclock\t\t: %.6fMHz\n\n", i, float64(model.ClockHz.Value)/1e6)
		}
		fmt.Fprintf(&text, "timebase\t: %d\nplatform\t: %s\n", model.TimebaseHz.Value, strings.ToUpper(model.Name))
		return text.String(), true
	}
	return "", false
}

// isProbe reports whether a path is one that the C library looks for unasked.
// Without a folder such a file is just absent, and no reason to suggest giving one.
func (p *Process) isProbe(path string) bool {
	for _, prefix := range [...]string{"/proc/", "/sys/", "/etc/localtime", "/usr/share/", "/usr/lib/"} {
		if strings.HasPrefix(path, prefix) {
			return p.machine.Config().Dir == ""
		}
	}
	return false
}

func sysUname(t *Thread, args *[6]uint64) (uint64, Errno) {
	const fieldSize = 65
	fields := make([]byte, 6*fieldSize)
	for i, text := range [...]string{"Linux", inside.Of(t.machine).Parameters().Name, "5.10.0", "spukit", "ppc64"} {
		copy(fields[i*fieldSize:], text)
	}
	return t.put(args[0], fields)
}

func sysSysinfo(t *Thread, args *[6]uint64) (uint64, Errno) {
	const pages = memory.Limit / pageSize
	// The uptime, three loads, then total and free memory; later, one process and the unit of memory.
	info := t.Longs(uint64(t.now().Seconds()), 0, 0, 0, pages, pages, 0, 0, 0, 0, 1<<(8*t.PointerSize()-16), 0, 0)
	return t.put(args[0], append(info, numbers(4, pageSize)...))
}

// limit returns a resource limit, both soft and hard.
func limit(resource uint64) uint64 {
	const stack, openFiles = 3, 7
	switch resource {
	case stack:
		return stackSize
	case openFiles:
		return guestfs.MaxFiles
	}
	return ^uint64(0)
}

func sysGetrlimit(t *Thread, args *[6]uint64) (uint64, Errno) {
	return t.put(args[1], t.Longs(limit(args[0]), limit(args[0])))
}

func sysPrlimit(t *Thread, args *[6]uint64) (uint64, Errno) {
	if args[2] != 0 {
		return 0, guestfs.EPERM
	}
	return t.offer(args[3], numbers(8, limit(args[1]), limit(args[1])))
}

// sysGetrandom gives the same bytes in every run.
func sysGetrandom(t *Thread, args *[6]uint64) (uint64, Errno) {
	return t.transfer(flow{in: true, move: func(p []byte) (int, Errno) {
		n, _ := t.random.Read(p) // it cannot fail
		return n, 0
	}}, args[0], min(args[1], chunkSize))
}

// sysPrctl serves feenableexcept and pthread_setname_np.
func sysPrctl(t *Thread, args *[6]uint64) (uint64, Errno) {
	const setFloatExceptions, setName = 12, 15
	switch args[0] {
	case setFloatExceptions:
		t.cpu.TrapFloat = args[1] != 0
	case setName:
	default:
		return 0, guestfs.EINVAL
	}
	return 0, 0
}

func sysGetparam(t *Thread, args *[6]uint64) (uint64, Errno) { return t.put(args[1], numbers(4, 0)) }

// priorityLimit gives one end of the range of priorities, which only the real-time policies have.
func priorityLimit(realTime uint64) Syscall {
	return func(_ *Thread, args *[6]uint64) (uint64, Errno) {
		if policy := args[0]; policy == 1 || policy == 2 {
			return realTime, 0
		}
		return 0, 0
	}
}

func sysGetaffinity(t *Thread, args *[6]uint64) (uint64, Errno) {
	if args[1] < t.PointerSize() {
		return 0, guestfs.EINVAL
	}
	_, errno := t.put(args[2], t.Longs(1<<t.processors()-1))
	return t.PointerSize(), errno
}

func sysGetcpu(t *Thread, args *[6]uint64) (uint64, Errno) {
	t.offer(args[1], numbers(4, 0))
	return t.offer(args[0], numbers(4, 0))
}
