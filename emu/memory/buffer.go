package memory

import (
	"encoding/binary"
	"fmt"
	"io"
)

// A Buffer is a named piece of main memory, aligned to a page and so to a
// line. It is an io.ReaderAt and an io.WriterAt.
type Buffer struct {
	space      *Space
	name       string
	addr, size uint64
}

// Alloc returns a buffer of zeros at the lowest free address. DMA moves
// multiples of 16 bytes, so it may reach up to the next such size; beyond that
// lies unmapped space, where a transfer that overruns is caught.
func (s *Space) Alloc(name string, size uint64) (*Buffer, error) {
	inUse := uint64(0)
	for _, r := range s.regions {
		if r.Device == nil {
			inUse += r.Size
		}
	}
	if size > Limit-min(inUse, Limit) {
		return nil, fmt.Errorf("cannot allocate %d bytes for %s: %w", size, name, errFull)
	}
	b := &Buffer{space: s, name: name, size: size}
	b.addr = s.Vacancy(0, b.mapped())
	return b, s.Map(Region{Name: name, Addr: b.addr, Size: b.mapped()})
}

func (b *Buffer) mapped() uint64 { return roundUp(max(b.size, 1), 16) }

// Free unmaps the buffer and leaves it empty.
func (b *Buffer) Free() {
	if b.addr != 0 {
		b.space.Unmap(b.addr, b.mapped())
	}
	b.addr, b.size = 0, 0
}

// Name returns the name that messages give the buffer.
func (b *Buffer) Name() string { return b.name }

// Addr returns the buffer's effective address.
func (b *Buffer) Addr() uint64 { return b.addr }

// Size returns the buffer's size in bytes.
func (b *Buffer) Size() uint64 { return b.size }

// ReadAt implements io.ReaderAt.
func (b *Buffer) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, b.fits(offset, len(p))
	}
	n := int(min(uint64(len(p)), b.size-min(uint64(offset), b.size)))
	if err := b.space.Read(b.addr+uint64(offset), p[:n]); err != nil {
		return 0, err
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// WriteAt implements io.WriterAt. It writes nothing unless all of p fits.
func (b *Buffer) WriteAt(p []byte, offset int64) (int, error) {
	if err := b.fits(offset, len(p)); err != nil {
		return 0, err
	}
	if err := b.space.Write(b.addr+uint64(offset), p); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Store writes data at an offset, big-endian and without padding. Data is what
// encoding/binary takes: a number of fixed size, or a slice, array or struct of such.
func (b *Buffer) Store(offset int64, data any) error {
	p, err := binary.Append(nil, binary.BigEndian, data)
	if err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	_, err = b.WriteAt(p, offset)
	return err
}

// Load is the reverse of Store. Data is a pointer or a slice.
func (b *Buffer) Load(offset int64, data any) error {
	size := binary.Size(data)
	if size < 0 {
		return fmt.Errorf("%s: cannot load a %T, which has no fixed size", b.name, data)
	}
	if err := b.fits(offset, size); err != nil {
		return err
	}
	p := make([]byte, size)
	if _, err := b.ReadAt(p, offset); err != nil {
		return err
	}
	_, err := binary.Decode(p, binary.BigEndian, data)
	return err
}

func (b *Buffer) fits(offset int64, size int) error {
	if offset < 0 || uint64(offset)+uint64(size) > b.size {
		return fmt.Errorf("%d bytes at offset %d do not fit in %s (%d bytes)", size, offset, b.name, b.size)
	}
	return nil
}
