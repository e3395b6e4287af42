package mfc

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

func TestDataMovesAtCompletion(t *testing.T) {
	p := newPlayer(t)
	p.rig.setWord(ram, 1)
	p.dma(Get, 0, ram, 16, 0)
	p.dma(Put, 0x100, ram+0x100, 16, 0)
	p.rig.wait(200)
	testenv.Expect(t, "get, in flight", p.local(0), 0)
	p.setLocal(0x100, 2)
	p.await(1)
	testenv.Expect(t, "get, complete", p.local(0), 1)
	testenv.Expect(t, "put of a buffer changed in flight", p.rig.word(ram+0x100), 2)
	testenv.Expect(t, "traffic", p.Traffic(), Traffic{Commands: 2, GetBytes: 16, PutBytes: 16})
}

// Each case issues a large put on tag 1, then a small command, then a small put.
func TestOrdering(t *testing.T) {
	for _, c := range []struct {
		op                   Opcode
		tag, lastTag         uint32
		secondLate, lastLate bool
	}{
		{Put, 1, 1, false, false},
		{Put + Fence, 1, 1, true, false},
		{Put + Fence, 2, 2, false, false},
		{Put + Barrier, 1, 1, true, true},
		{Put + Barrier, 1, 2, true, false},
		{Putqlluc, 1, 1, true, false},
		{QueueBarrier, 2, 3, true, true},
		{Mfcsync, 2, 3, true, true},
		{Mfceieio, 2, 3, true, true},
	} {
		p := newPlayer(t)
		var order []uint32
		p.Observe(func(phase Phase, c *Command) {
			if phase == Completed {
				order = append(order, c.LSA)
			}
		})
		p.dma(Put, 0, ram, 16384, 1)
		p.dma(c.op, 128, ram+16384, 128, c.tag)
		p.dma(Put, 256, ram+32768, 128, c.lastTag)
		p.rig.settle()
		late := func(lsa uint32) bool { return slices.Index(order, lsa) > slices.Index(order, 0) }
		if len(order) != 3 || late(128) != c.secondLate || late(256) != c.lastLate {
			t.Errorf("%+v: completed in the order %v", c, order)
		}
	}
}

func TestSeventeenthCommandBlocks(t *testing.T) {
	p := newPlayer(t)
	for range 16 {
		p.dma(Get, 0, ram, 128, 0)
	}
	for _, op := range []Opcode{Get, Getllar} {
		ok, _ := p.Write(WrCmd, uint32(op), Site{})
		testenv.Expect(t, op.String(), ok, false)
	}
	testenv.Expect(t, "commands", len(p.Commands()), 16)
}

func TestLists(t *testing.T) {
	p := newPlayer(t)
	for i := range uint32(64) {
		p.rig.setWord(uint64(ram+4*i), 100+i)
	}
	const ignored = 0x7fff8000
	p.setLocal(0, ignored|4, ram+8, 0, 0, stallFlag|32, ram+64, 16, ram, stallFlag|16, ram+16)
	p.dma(Getl, 0x100, 0, 40, 5)
	testenv.Expect(t, "stalled tags", p.rdch(RdListStall), 1<<5)
	testenv.Expect(t, "a small element keeps its low bits", p.local(0x108), 102)
	testenv.Expect(t, "the flagged element", p.local(0x110+28), 123)
	testenv.Expect(t, "the element after it", p.local(0x130), 0)
	p.setLocal(28, ram+128)
	p.wrch(WrListStallAck, 5)
	p.await(1 << 5)
	testenv.Expect(t, "an element changed during the stall", p.local(0x130), 132)
	testenv.Expect(t, "a flag on the last element", p.Count(RdListStall), 0)

	p.setLocal(0, 16, ram+0x2000, 16, ram+0x1000)
	p.dma(Putl, 0x130, 0, 16, 0)
	p.await(1)
	testenv.Expect(t, "scattered", [2]uint32{p.rig.word(ram + 0x2000), p.rig.word(ram + 0x1000)}, [2]uint32{132, 104})
}

func TestFencedListReadsElementsFetchedBeforeIt(t *testing.T) {
	p := newPlayer(t)
	p.rig.setWord(ram, 16)
	p.rig.setWord(ram+4, ram+0x100)
	p.rig.setWord(ram+0x100, 9)
	p.dma(Get, 0, ram, 16, 0)
	p.dma(Getl+Fence, 0x100, 0, 8, 0)
	p.await(1)
	testenv.Expect(t, "data", p.local(0x100), 9)
}

func TestTransferWrapsRoundLocalStore(t *testing.T) {
	p := newPlayer(t)
	p.rig.setWord(ram+16, 5)
	p.dma(Get, 0x7fff0, ram, 32, 0)
	p.await(1)
	testenv.Expect(t, "address 0", p.local(0), 5)
}

func TestCacheCommands(t *testing.T) {
	p := newPlayer(t)
	p.rig.setWord(ram+252, 1)
	p.rig.setWord(ram+256, 2)
	for _, op := range []Opcode{Sdcrt, Sdcrtst, Sdcrst, Sdcrf, Sdcrz} {
		testenv.Expect(t, "before "+op.String(), p.rig.word(ram+252), 1)
		p.dma(op, 0, ram, 256, 0)
		p.await(1)
	}
	testenv.Expect(t, "after sdcrz", [2]uint32{p.rig.word(ram + 252), p.rig.word(ram + 256)}, [2]uint32{0, 2})
}

func TestTransfersBetweenSPEs(t *testing.T) {
	r := newRig(t, 2)
	a, b := r.spus[0], r.spus[1]
	const peer = spes + spacing
	copy(a.ls[0x1000:], bytes.Repeat([]byte("cell"), 4096))
	a.setLocal(12, 77)
	b.wrch(WrOutMbox, 88)
	a.dma(Put, 0x1000, peer+0x8000, 16384, 0)
	a.dma(Sndsig+Fence, 12, peer+ProblemState+0x1400c, 4, 0)
	testenv.Expect(t, "signal", b.rdch(RdSigNotify1), 77)
	testenv.Expect(t, "data before the signal", bytes.Equal(b.ls[0x8000:0xc000], a.ls[0x1000:0x5000]), true)
	testenv.Expect(t, "shared", [2]bool{a.Shared(), b.Shared()}, [2]bool{false, true})
	a.dma(Put, 12, peer+ProblemState+0x400c, 4, 0)
	a.dma(Get+Fence, 0x24, peer+ProblemState+0x4014, 4, 0)
	a.dma(Get+Fence, 0x34, peer+ProblemState+0x4004, 4, 0)
	a.await(1)
	testenv.Expect(t, "inbound mailbox", b.rdch(RdInMbox), 77)
	testenv.Expect(t, "mailbox status", a.local(0x24), 0x301)
	testenv.Expect(t, "outbound mailbox", a.local(0x34), 88)
	a.dma(Put, 0, peer+ProblemState+0x5000, 16, 0)
	r.settle()
	if a.failure == nil || !strings.Contains(a.failure.Message, "no register at offset 0x5000") {
		t.Errorf("a put to no register: %v", a.failure)
	}
}

func TestProxyQueueThroughItsRegisters(t *testing.T) {
	p := newPlayer(t)
	r := p.rig
	const area = spes + ProblemState
	r.setWord(ram, 6)
	testenv.Expect(t, "queue status", r.word(area+0x3104), 0x80000008)
	for i := range uint32(9) {
		for j, value := range []uint32{16 * i, 0, ram, 16<<16 | 2, uint32(Gets)} {
			r.setWord(uint64(area+0x3004+4*j), value)
		}
		testenv.Expect(t, "command status", r.word(area+0x3014), i/8*2)
	}
	r.setWord(area+0x321c, 0b110)
	testenv.Expect(t, "tag status, busy", r.word(area+0x322c), 0b010)
	testenv.Expect(t, "the SPU's own tags", p.await(0b100), 0b100)
	testenv.Expect(t, "status", r.word(area+0x4024), 0)
	r.settle()
	testenv.Expect(t, "tag status, idle", r.word(area+0x322c), 0b110)
	testenv.Expect(t, "data", [2]uint32{p.local(7 * 16), p.local(8 * 16)}, [2]uint32{6, 0})
	testenv.Expect(t, "status after gets", r.word(area+0x4024), 1)
}

func TestBadCommandsAndTheirNearMisses(t *testing.T) {
	for _, c := range []struct {
		bad, good Request
		kind      ErrorKind
		want      string
	}{
		{Request{Get, 0, ram, 12, 0}, Request{Get, 0, ram, 8, 0}, BadAlignment, "bad DMA size 12"},
		{Request{Get, 0, ram, 3, 0}, Request{Get, 1, 1, 0, 0}, BadAlignment, "bad DMA size 3"},
		{Request{Put, 0, ram, 24, 0}, Request{Put, 0, ram, 32, 0}, BadAlignment, "bad DMA size 24"},
		{Request{Get, 0, ram, 16400, 0}, Request{Get, 0, ram, 16384, 0}, BadAlignment, "bad DMA size 16400"},
		{Request{Get, 8, ram, 16, 0}, Request{Get, 16, ram, 16, 0}, BadAlignment, "local store address 0x8 is not a multiple of 16"},
		{Request{Get, 0, ram + 8, 16, 0}, Request{Get, 0, ram + 16, 16, 0}, BadAlignment, "effective address 0x100008"},
		{Request{Get, 2, ram + 2, 4, 0}, Request{Get, 2, ram + 2, 2, 0}, BadAlignment, "multiple of 4"},
		{Request{Put, 4, ram + 8, 4, 0}, Request{Put, 24, ram + 8, 4, 0}, BadAlignment, "differ in their low 4 bits"},
		{Request{Sndsig, 0, ram, 16, 0}, Request{Sndsig, 0, ram, 4, 0}, BadAlignment, "exactly 4"},
		{Request{Getl, 0, 4, 8, 0}, Request{Getl, 0, 8, 8, 0}, BadAlignment, "the list is at 0x4"},
		{Request{Getl, 0, 0, 4, 0}, Request{Getl, 0, 0, 0, 0}, BadAlignment, "list size 4"},
		{Request{Getl, 0, 0, 16392, 0}, Request{Getl, 0, 0, 16384, 0}, BadAlignment, "2048 elements"},
		{Request{Get, 0, ram, 16, 32}, Request{Get, 0, ram, 16, 31}, BadCommand, "bad DMA tag 32"},
		{Request{0x7fff, 0, ram, 16, 0}, Request{Putr, 0, ram, 16, 0}, BadCommand, "bad DMA command 0x7fff"},
		{Request{0x43, 0, ram, 16, 0}, Request{0x42, 0, ram, 16, 0}, BadCommand, "bad DMA command 0x43"},
		{Request{Gets + Fence, 0, ram, 16, 0}, Request{Getllar, 0, ram, 5, 99}, BadCommand, "getfs"},
		{Request{Get, 0, ram + ramSize - 16, 32, 0}, Request{Get, 0, ram + ramSize - 32, 32, 0}, BadAddress, "past the end of ram"},
		{Request{Getllar, 0, ram - 1, 0, 0}, Request{Getllar, 0, ram + ramSize - 1, 0, 0}, BadAddress, "before ram"},
	} {
		p := newPlayer(t)
		p.dma(c.good.Op, c.good.LSA, c.good.EA, c.good.Size, c.good.Tag)
		p.rig.settle()
		testenv.Expect(t, c.good.String(), p.failure == nil && p.Count(WrCmd) == 16, true)
		p.parametersFor(c.bad.LSA, c.bad.EA, c.bad.Size, c.bad.Tag)
		_, err := p.Write(WrCmd, uint32(c.bad.Op), Site{PC: 0x44})
		if err == nil || err.Kind != c.kind || err.Site.PC != 0x44 || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %q", c.bad, err, c.want)
		}
	}
}

func TestBadListElementIsNamed(t *testing.T) {
	p := newPlayer(t)
	p.setLocal(0, 16, ram, 20, ram)
	p.dma(Getl, 0x100, 0, 16, 0)
	if p.failure == nil || !strings.HasPrefix(p.failure.Message, "list element 1: bad DMA size 20") {
		t.Errorf("got %v", p.failure)
	}
}
