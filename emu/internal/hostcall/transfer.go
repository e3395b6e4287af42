package hostcall

import "github.com/spukit/spukit/emu/internal/guestfs"

// A flow moves successive buffers to or from one descriptor.
type flow struct {
	move func(p []byte) (int, guestfs.Errno)
	in   bool // towards the guest
}

func (h *Host) reading(fd int) flow {
	return flow{in: true, move: func(p []byte) (int, guestfs.Errno) { return h.files.Read(fd, p) }}
}

func (h *Host) writing(fd int) flow {
	return flow{move: func(p []byte) (int, guestfs.Errno) { return h.files.Write(fd, p) }}
}

func (h *Host) readingAt(fd int, offset int64) flow {
	return flow{in: true, move: advancing(h.files.ReadAt, fd, offset)}
}

func (h *Host) writingAt(fd int, offset int64) flow {
	return flow{move: advancing(h.files.WriteAt, fd, offset)}
}

func advancing(moveAt func(int, []byte, int64) (int, guestfs.Errno), fd int, offset int64) func([]byte) (int, guestfs.Errno) {
	return func(p []byte) (int, guestfs.Errno) {
		n, errno := moveAt(fd, p, offset)
		offset += int64(n)
		return n, errno
	}
}

// transfer moves a buffer in local store.
func (c *call) transfer(f flow, addr, size uint32) (int, guestfs.Errno) {
	buffer, errno := c.ls.span(addr, uint64(size))
	if errno != 0 {
		return 0, errno
	}
	n, errno := f.move(buffer)
	if f.in {
		c.ls.changed(addr, n)
	}
	return n, errno
}

// transferVectors serves readv and writev on local store.
func (c *call) transferVectors(f flow) result {
	vectors := c.word(1)
	return number(eachVector(uint64(c.word(2)), func(i uint32) (moved, size uint64, errno guestfs.Errno) {
		addr, length := c.ls.word(vectors+8*i), c.ls.word(vectors+8*i+4)
		n, errno := c.transfer(f, addr, length)
		return uint64(n), uint64(length), errno
	}))
}

// eachVector moves count buffers, up to the first short one, and returns the total.
func eachVector(count uint64, move func(i uint32) (moved, size uint64, errno guestfs.Errno)) (int64, guestfs.Errno) {
	if count > maxVectors {
		return 0, guestfs.EINVAL
	}
	var total int64
	for i := range uint32(count) {
		moved, size, errno := move(i)
		if total += int64(moved); total == 0 && errno != 0 {
			return 0, errno
		}
		if moved < size || errno != 0 {
			break
		}
	}
	return total, 0
}

// chunkSize is how much of main memory moves at a time, whatever size a guest names.
const chunkSize = 64 << 10

// transferMain moves a buffer in main memory. An error counts only if nothing moved.
func transferMain(memory Memory, f flow, ea, size uint64) (moved uint64, errno guestfs.Errno) {
	buffer := make([]byte, min(size, chunkSize))
	for {
		chunk := buffer[:min(size-moved, chunkSize)]
		var n int
		if !f.in && memory.Read(ea+moved, chunk) != nil {
			errno = guestfs.EFAULT
		} else if n, errno = f.move(chunk); f.in && n > 0 && memory.Write(ea+moved, chunk[:n]) != nil {
			n, errno = 0, guestfs.EFAULT
		}
		moved += uint64(n)
		if errno != 0 && moved == 0 {
			return 0, errno
		}
		if errno != 0 || n < len(chunk) || moved == size {
			return moved, 0
		}
	}
}
