package emu

import (
	"fmt"

	"github.com/spukit/spukit/emu/internal/memory"
)

// heap is the main memory that assisted calls allocate from.
type heap struct {
	*memory.Space
	blocks map[uint64]*memory.Block
}

func (h heap) Alloc(size, align uint64) (uint64, error) {
	slack := align - min(align, memory.PageSize)
	block, err := h.Space.Alloc("a block of the heap", min(size, endOfTime)+slack)
	if err != nil {
		return 0, err
	}
	addr := (block.Addr() + slack) &^ (max(align, 1) - 1)
	h.blocks[addr] = block
	return addr, nil
}

func (h heap) Free(addr uint64) error {
	block := h.blocks[addr]
	if block == nil {
		return fmt.Errorf("address %#x is not that of a block of the heap", addr)
	}
	block.Free()
	delete(h.blocks, addr)
	return nil
}
