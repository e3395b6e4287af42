package linux

import (
	"bytes"
	"slices"

	"github.com/spukit/spukit/emu/internal/guestfs"
	"github.com/spukit/spukit/emu/internal/memory"
)

const (
	pageSize      = memory.PageSize
	lowestAddress = 0x10000
	stackSize     = 8 << 20
	maxMapping    = memory.Limit
	chunkSize     = 64 << 10 // of the copies between files and memory
)

// The arguments of mmap and its relatives.
const (
	protWrite = 2
	protAny   = 7

	mapShared    = 1
	mapFixed     = 0x10
	mapAnonymous = 0x20
	mapStack     = 0x20000
	mapNoReplace = 0x100000

	remapMayMove  = 1
	adviseDiscard = 4
)

// The names that messages give the regions whose contents come from a file.
const (
	nameCode = "the program's code and constants"
	nameData = "the program's data"
	nameFile = "a mapped file"
)

// Under Linux mappings touch, so a program whose last DMA reads past the end of a large block from
// malloc gets away with it. Here a margin of zeros follows such a block. Writing to it still faults.
const (
	nameAnonymous = "mapped memory"
	nameMargin    = "the margin past the end of mapped memory"
	marginSize    = 16 << 10
)

// A layout places mappings where Linux on the Cell does, so a 64-bit
// program that keeps a pointer in 32 bits fails here as it would there.
type layout struct{ mapStart, stackTop uint64 }

func (e *Executable) layout() layout {
	if e.wide {
		return layout{mapStart: 0x400_0000_0000, stackTop: 0xfff_ffff_0000}
	}
	return layout{mapStart: 0x4000_0000, stackTop: 0xffff_0000}
}

type addressSpace struct {
	layout
	breakStart, breakEnd uint64
	forbidden            spans // PROT_NONE, which memory knows only as read-only
	shared               []sharedFile
}

type span struct{ from, to uint64 }

type spans []span

func (s spans) overlaps(addr, size uint64) bool {
	return slices.ContainsFunc(s, func(r span) bool { return addr < r.to && r.from < addr+size })
}

func (s spans) without(addr, size uint64) (rest spans) {
	for _, r := range s {
		for _, part := range [...]span{{r.from, min(r.to, addr)}, {max(r.from, addr+size), r.to}} {
			if part.from < part.to {
				rest = append(rest, part)
			}
		}
	}
	return rest
}

// A sharedFile is a writable MAP_SHARED mapping. It is a copy, whose changed
// pages go back to the file at msync, munmap and exit.
type sharedFile struct {
	fd           int // the mapping's own
	addr, offset uint64
	known        []byte // what the file had when last copied either way
	live         spans
}

func pageDown(addr uint64) uint64 { return addr &^ (pageSize - 1) }
func pageUp(addr uint64) uint64   { return pageDown(addr + pageSize - 1) }

// Map returns the address of new zeroed pages, which messages call name.
func (p *Process) Map(name string, size uint64) (uint64, Errno) {
	if size > maxMapping {
		return 0, guestfs.ENOMEM
	}
	addr := p.memory.Vacancy(p.mapStart, pageUp(size)+marginSize)
	return addr, p.mapAt(name, addr, pageUp(size))
}

func (p *Process) mapAt(name string, addr, size uint64) Errno {
	if size > maxMapping || !p.inRange(addr, size) || p.memory.Map(memory.Region{Name: name, Addr: addr, Size: size}) != nil {
		return guestfs.ENOMEM
	}
	return 0
}

// addMargin does nothing if the place is taken.
func (p *Process) addMargin(end uint64) {
	if region, _ := p.memory.Find(end - 1); region.Name == nameAnonymous && p.mapAt(nameMargin, end, marginSize) == 0 {
		p.memory.Protect(end, marginSize, true)
	}
}

func (p *Process) dropMargin(end uint64) {
	if region, _ := p.memory.Find(end); region.Name == nameMargin {
		p.memory.Unmap(region.Addr, region.Size)
	}
}

// inRange reports whether whole pages lie where a program may change mappings, which is not among the SPEs' own.
func (p *Process) inRange(addr, size uint64) bool {
	const speStart, speEnd = 0xe000_0000, 0xf000_0000
	return addr%pageSize == 0 && addr >= lowestAddress && addr <= p.stackTop && size <= p.stackTop-addr &&
		(addr >= speEnd || addr+size <= speStart)
}

// Unmap removes whole pages.
func (p *Process) Unmap(addr, size uint64) {
	size = pageUp(size)
	p.writeBack(addr, size)
	for i := range p.shared {
		if s := &p.shared[i]; s.live.overlaps(addr, size) {
			if s.live = s.live.without(addr, size); s.live == nil {
				p.files.Close(s.fd)
			}
		}
	}
	p.shared = slices.DeleteFunc(p.shared, func(s sharedFile) bool { return s.live == nil })
	p.forbidden = p.forbidden.without(addr, size)
	p.memory.Unmap(addr, size)
	p.dropMargin(addr + size)
	p.space.ForgetCode(addr, size)
}

func (p *Process) protect(addr, size, prot uint64) {
	p.memory.Protect(addr, size, prot&protWrite == 0)
	p.space.ForgetCode(addr, size)
	if p.forbidden = p.forbidden.without(addr, size); prot&protAny == 0 {
		p.forbidden = append(p.forbidden, span{addr, addr + size})
	}
}

func sysBrk(t *Thread, args *[6]uint64) (uint64, Errno) {
	end, mapped := args[0], pageUp(t.breakEnd)
	switch {
	case end < t.breakStart || end-t.breakStart > maxMapping:
	case pageUp(end) < mapped:
		t.Unmap(pageUp(end), mapped-pageUp(end))
		t.breakEnd = end
	case t.mapAt("the heap", mapped, pageUp(end)-mapped) == 0:
		t.breakEnd = end
	}
	return t.breakEnd, 0
}

func sysMmap2(t *Thread, args *[6]uint64) (uint64, Errno) {
	args[5] *= pageSize
	return sysMmap(t, args)
}

func sysMmap(t *Thread, args *[6]uint64) (addr uint64, errno Errno) {
	addr, size, prot, flags, fd, offset := args[0], pageUp(args[1]), args[2], args[3], descriptor(args[4]), args[5]
	name := nameFile
	if flags&mapStack != 0 {
		name = "a thread's stack"
	} else if flags&mapAnonymous != 0 {
		name = nameAnonymous
	}
	switch {
	case size == 0 || offset%pageSize != 0 || flags&mapFixed != 0 && !t.inRange(addr, size):
		return 0, guestfs.EINVAL
	case flags&mapFixed != 0:
		t.Unmap(addr, size)
		errno = t.mapAt(name, addr, size)
	case t.mapAt(name, addr, size) == 0:
	case flags&mapNoReplace != 0:
		errno = guestfs.EEXIST
	default:
		addr, errno = t.Map(name, size)
	}
	if errno != 0 {
		return 0, errno
	}
	if flags&mapAnonymous == 0 {
		if errno = t.fillFromFile(addr, size, fd, offset, flags&mapShared != 0 && prot&protWrite != 0); errno != 0 {
			t.Unmap(addr, size)
			return 0, errno
		}
	}
	t.protect(addr, size, prot)
	if flags&mapFixed == 0 && prot&protAny != 0 {
		t.addMargin(addr + size)
	}
	return addr, 0
}

func (p *Process) fillFromFile(addr, size uint64, fd int, offset uint64, shared bool) Errno {
	flags, errno := p.files.Flags(fd)
	if access := flags & guestfs.AccessMode; errno == 0 && (access == guestfs.WriteOnly || shared && access != guestfs.ReadWrite) {
		errno = guestfs.EACCES
	}
	if errno != 0 {
		return errno
	}
	n, errno := p.transfer(readingAt(p.files, fd, int64(offset)), addr, size)
	if errno != 0 || !shared {
		return errno
	}
	s := sharedFile{addr: addr, offset: offset, known: make([]byte, n), live: spans{{addr, addr + size}}}
	if s.fd, errno = p.files.Dup(fd, guestfs.MaxFiles*3/4); errno != 0 {
		return errno
	}
	p.shared = append(p.shared, s)
	return asFault(p.memory.Read(addr, s.known))
}

// writeBack brings files up to date with their shared mappings in a range.
func (p *Process) writeBack(addr, size uint64) (errno Errno) {
	var buffer [pageSize]byte
	for _, s := range p.shared {
		for at := uint64(0); at < uint64(len(s.known)); at += pageSize {
			known := s.known[at:min(at+pageSize, uint64(len(s.known)))]
			page := buffer[:len(known)]
			if s.addr+at-addr >= size || !s.live.overlaps(s.addr+at, 1) || p.memory.Read(s.addr+at, page) != nil || bytes.Equal(page, known) {
				continue
			}
			copy(known, page)
			if _, failure := p.files.WriteAt(s.fd, page, int64(s.offset+at)); failure != 0 {
				errno = failure
			}
		}
	}
	return errno
}

// onPages is a system call whose first arguments are a range, all of which must be mapped.
func onPages(call func(t *Thread, addr, size uint64, args *[6]uint64) (uint64, Errno)) Syscall {
	return func(t *Thread, args *[6]uint64) (uint64, Errno) {
		addr, size := args[0], pageUp(args[1])
		if !t.inRange(addr, size) {
			return 0, guestfs.EINVAL
		}
		if t.memory.Check(addr, size, false) != nil {
			return 0, guestfs.ENOMEM
		}
		return call(t, addr, size, args)
	}
}

func sysMunmap(t *Thread, args *[6]uint64) (uint64, Errno) {
	if size := pageUp(args[1]); size == 0 || !t.inRange(args[0], size) {
		return 0, guestfs.EINVAL
	}
	t.Unmap(args[0], args[1])
	return 0, 0
}

func sysMprotect(t *Thread, addr, size uint64, args *[6]uint64) (uint64, Errno) {
	t.protect(addr, size, args[2])
	return 0, 0
}

func sysMsync(t *Thread, addr, size uint64, _ *[6]uint64) (uint64, Errno) {
	return 0, t.writeBack(addr, size)
}

// sysMadvise zeroes the anonymous memory that it is told to discard, and takes no other advice.
func sysMadvise(t *Thread, addr, size uint64, args *[6]uint64) (uint64, Errno) {
	for end := addr + size; args[2] == adviseDiscard && addr < end; {
		region, _ := t.memory.Find(addr)
		region.Addr, region.Size = addr, min(region.Addr+region.Size, end)-addr
		if region.Name != nameFile && region.Name != nameCode && region.Name != nameData {
			t.memory.Unmap(addr, region.Size)
			if t.memory.Map(region) != nil {
				return 0, guestfs.ENOMEM
			}
		}
		addr += region.Size
	}
	return 0, 0
}

// sysMremap resizes anonymous memory, as realloc asks.
func sysMremap(t *Thread, addr, size uint64, args *[6]uint64) (uint64, Errno) {
	t.dropMargin(addr + size)
	moved, errno := t.remap(addr, size, args)
	if errno == 0 {
		addr, size = moved, pageUp(args[2])
	}
	t.addMargin(addr + size)
	return moved, errno
}

func (t *Thread) remap(addr, size uint64, args *[6]uint64) (uint64, Errno) {
	region, _ := t.memory.Find(addr)
	switch wanted := pageUp(args[2]); {
	case size == 0 || wanted == 0 || args[3]&^remapMayMove != 0 || region.Name == nameFile:
		return 0, guestfs.EINVAL
	case wanted <= size:
		t.Unmap(addr+wanted, size-wanted)
		return addr, 0
	case wanted <= maxMapping && t.mapAt(region.Name, addr+size, wanted-size) == 0:
		return addr, 0
	case args[3]&remapMayMove == 0:
		return 0, guestfs.ENOMEM
	}
	moved, errno := t.Map(region.Name, args[2])
	if errno != 0 {
		return 0, errno
	}
	for at := uint64(0); at < size; at += pageSize {
		var page, untouched [pageSize]byte
		if t.memory.Read(addr+at, page[:]) != nil || page != untouched && t.memory.Write(moved+at, page[:]) != nil {
			t.Unmap(moved, args[2])
			return 0, guestfs.ENOMEM
		}
	}
	t.Unmap(addr, size)
	return moved, 0
}
