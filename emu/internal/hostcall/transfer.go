package hostcall

import "github.com/spukit/spukit/emu/internal/guestfs"

// transfer moves a buffer in local store.
func (c *call) transfer(f guestfs.Flow, addr, size uint32) (int, guestfs.Errno) {
	buffer, errno := c.ls.span(addr, uint64(size))
	if errno != 0 {
		return 0, errno
	}
	n, errno := f.Move(buffer)
	if f.In {
		c.ls.changed(addr, n)
	}
	return n, errno
}

// transferVectors serves readv and writev on local store.
func (c *call) transferVectors(f guestfs.Flow) result {
	vectors := c.word(1)
	return number(guestfs.EachVector(uint64(c.word(2)), func(i uint32) (moved, size uint64, errno guestfs.Errno) {
		addr, length := c.ls.word(vectors+8*i), c.ls.word(vectors+8*i+4)
		n, errno := c.transfer(f, addr, length)
		return uint64(n), uint64(length), errno
	}))
}
