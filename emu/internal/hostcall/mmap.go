package hostcall

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spukit/spukit/emu/internal/guestfs"
)

// The flags of mmap and mremap.
const (
	protWrite    = 2
	mapShared    = 1
	mapPrivate   = 2
	mapFixed     = 0x10
	mapAnonymous = 0x20
	remapMayMove = 1
)

// A sharedFile is where a writable shared mapping belongs. A mapping is a copy
// of its file, written back by msync, by munmap and when the process ends.
type sharedFile struct {
	memory Memory
	fd     int // the mapping's own, since the guest may close the one it gave
	offset int64
}

func mapFailed(errno guestfs.Errno) result { return address(^uint64(0), errno) }

func wholePages(size uint32) uint64 { return (uint64(size) + pageSize - 1) &^ (pageSize - 1) }

func (c *call) mmap() result {
	size, protection, flags := wholePages(c.word(1)), c.word(2), c.word(3)
	fd, offset := c.int(4), int64(c.int(5))
	if size == 0 || flags&mapFixed != 0 || flags&(mapShared|mapPrivate) == 0 || offset%pageSize != 0 {
		return mapFailed(guestfs.EINVAL)
	}
	ea, errno := c.allocate(size, pageSize)
	if errno != 0 {
		return mapFailed(errno)
	}
	c.blocks[ea].mapped = true
	if flags&mapAnonymous == 0 {
		errno = c.mapFile(ea, fd, offset, flags&mapShared != 0 && protection&protWrite != 0)
	}
	if errno != 0 {
		c.release(ea)
		return mapFailed(errno)
	}
	return address(ea, 0)
}

func (c *call) mapFile(ea uint64, fd int, offset int64, shared bool) guestfs.Errno {
	flags, errno := c.files.Flags(fd)
	if errno != 0 {
		return errno
	}
	if access := flags & guestfs.AccessMode; access == guestfs.WriteOnly || shared && access == guestfs.ReadOnly {
		return guestfs.EACCES
	}
	b := c.blocks[ea]
	if _, errno := c.files.ReadingAt(fd, offset).Transfer(c.spe.Memory, ea, b.size); errno != 0 || !shared {
		return errno
	}
	// A high descriptor leaves the low ones to be given out as the guest expects.
	own, errno := c.files.Dup(fd, guestfs.MaxFiles/2)
	b.shared = &sharedFile{c.spe.Memory, own, offset}
	return errno
}

// writeBack stores a shared mapping in its file, which does not grow.
func (h *Host) writeBack(ea uint64) guestfs.Errno {
	b := h.blocks[ea]
	if b.shared == nil {
		return 0
	}
	stat, errno := h.files.Fstat(b.shared.fd)
	if errno != 0 {
		return errno
	}
	size := min(b.size, uint64(max(stat.Size-b.shared.offset, 0)))
	moved, errno := h.files.WritingAt(b.shared.fd, b.shared.offset).Transfer(b.shared.memory, ea, size)
	if errno == 0 && moved < size {
		return guestfs.EIO
	}
	return errno
}

func (h *Host) syncMappings() error {
	for _, ea := range slices.Sorted(maps.Keys(h.blocks)) {
		if errno := h.writeBack(ea); errno != 0 {
			return fmt.Errorf("writing the mapping at %#x back to its file: %v", ea, errno)
		}
	}
	return nil
}

// mapping returns the start of the mapping that holds the first argument, a page's address.
func (c *call) mapping() (uint64, bool) {
	ea := c.double(0)
	if b := c.blocks[ea]; b != nil {
		return ea, b.mapped
	}
	for start, b := range c.blocks {
		if b.mapped && ea-start < b.size {
			return start, ea%pageSize == 0
		}
	}
	return 0, false
}

func (c *call) msync() result {
	ea, found := c.mapping()
	if !found {
		return status(guestfs.ENOMEM)
	}
	return status(c.writeBack(ea))
}

// munmap releases only whole mappings. After a part is unmapped, all of it stays readable.
func (c *call) munmap() result {
	ea, found := c.mapping()
	if !found {
		return status(guestfs.EINVAL)
	}
	errno := c.writeBack(ea)
	if b := c.blocks[ea]; ea == c.double(0) && wholePages(c.word(1)) >= b.size {
		if b.shared != nil {
			c.files.Close(b.shared.fd)
		}
		c.release(ea)
	}
	return status(errno)
}

// mremap shrinks a mapping in place, and grows one by moving it.
func (c *call) mremap() result {
	ea, found := c.mapping()
	size := wholePages(c.word(2))
	if !found || ea != c.double(0) || size == 0 {
		return mapFailed(guestfs.EINVAL)
	}
	b := c.blocks[ea]
	oldSize := b.size
	if errno := c.writeBack(ea); errno != 0 {
		return mapFailed(errno)
	}
	if size <= oldSize {
		b.size = size
		return address(ea, 0)
	}
	if c.word(3)&remapMayMove == 0 {
		return mapFailed(guestfs.ENOMEM)
	}
	ea, errno := c.move(ea, size, pageSize)
	if errno == 0 && b.shared != nil {
		_, errno = c.files.ReadingAt(b.shared.fd, b.shared.offset+int64(oldSize)).Transfer(c.spe.Memory, ea+oldSize, size-oldSize)
	}
	if errno != 0 {
		return mapFailed(errno)
	}
	return address(ea, 0)
}
