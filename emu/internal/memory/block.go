package memory

import "fmt"

// A Block is a piece of memory from Alloc, aligned to a page and so to a line.
type Block struct {
	space      *Space
	addr, size uint64
}

// Alloc returns a block of zeros at the lowest free address. DMA moves
// multiples of 16 bytes, so it may reach up to the next such size; beyond that
// lies unmapped space, where a transfer that overruns is caught.
func (s *Space) Alloc(name string, size uint64) (*Block, error) {
	inUse := uint64(0)
	for _, r := range s.regions {
		if r.Device == nil {
			inUse += r.Size
		}
	}
	if size > Limit-min(inUse, Limit) {
		return nil, fmt.Errorf("cannot allocate %d bytes for %s: %w", size, name, errFull)
	}
	b := &Block{space: s, size: roundUp(max(size, 1), 16)}
	b.addr = s.Vacancy(0, b.size)
	return b, s.Map(Region{Name: name, Addr: b.addr, Size: b.size})
}

// Addr returns the block's effective address.
func (b *Block) Addr() uint64 { return b.addr }

// Free unmaps the block. It is called once.
func (b *Block) Free() { b.space.Unmap(b.addr, b.size) }
