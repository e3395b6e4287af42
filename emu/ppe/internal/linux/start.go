package linux

import (
	"encoding/binary"
	"fmt"

	"github.com/spukit/spukit/emu/internal/guestfs"
	"github.com/spukit/spukit/emu/internal/memory"
	"github.com/spukit/spukit/emu/ppe/internal/cpu"
)

// The keys of the auxiliary vector.
const (
	atHeaders     = 3
	atHeaderSize  = 4
	atHeaderCount = 5
	atPageSize    = 6
	atEntry       = 9
	atUser        = 11
	atActingUser  = 12
	atGroup       = 13
	atActingGroup = 14
	atPlatform    = 15
	atFeatures    = 16
	atClockTicks  = 17
	atDataBlock   = 19
	atCodeBlock   = 20
	atSecure      = 23
	atRandom      = 25
)

// cellFeatures is AT_HWCAP: both word sizes, AltiVec, FPU, MMU, Cell and two hardware threads.
const cellFeatures = 0xdc014000

// start does what execve does, and makes the first thread.
func (p *Process) start(args, env []string) error {
	e := p.executable
	if err := p.loadSegments(); err != nil {
		return fmt.Errorf("%s: %w", e.name, err)
	}
	if err := p.memory.Map(memory.Region{Name: "the stack", Addr: p.stackTop - stackSize, Size: stackSize}); err != nil {
		return fmt.Errorf("%s: %w", e.name, err)
	}
	stack, err := p.fillStack(args, env)
	if err != nil {
		return err
	}
	t := p.newThread(cpu.New(p.space))
	t.cpu.GPR()[1] = stack
	if t.enter(e.file.Entry) != 0 {
		return fmt.Errorf("%s: the entry point %#x is outside the program", e.name, e.file.Entry)
	}
	return nil
}

func (p *Process) loadSegments() error {
	const writeFlag = 2
	e := p.executable
	for _, s := range e.segments {
		// A segment may begin in the last page of the one before.
		from, to := max(pageDown(s.Vaddr), p.breakStart), pageUp(s.Vaddr+s.Memsz)
		name := nameCode
		if s.Flags&writeFlag != 0 {
			name = nameData
		}
		if err := p.memory.Map(memory.Region{Name: name, Addr: from, Size: to - min(from, to)}); err != nil {
			return err
		}
		if s.Filesz > 0 {
			if err := p.memory.Write(s.Vaddr, e.data[s.Off:][:s.Filesz]); err != nil {
				return err
			}
		}
		p.breakStart = max(p.breakStart, to)
	}
	for _, s := range e.segments {
		p.memory.Protect(s.Vaddr, s.Memsz, s.Flags&writeFlag == 0)
	}
	p.breakEnd = p.breakStart
	return nil
}

// fillStack returns the first stack pointer, where argc, argv, envp and the auxiliary vector lie.
func (p *Process) fillStack(args, env []string) (uint64, error) {
	const platform = "ppc-cell-be"
	text := make([]byte, 16)
	_, _ = p.random.Read(text) // it cannot fail
	text = append(text, platform+"\x00"...)
	var offsets []uint64
	for _, s := range append(args[:len(args):len(args)], env...) {
		offsets = append(offsets, uint64(len(text)))
		text = append(append(text, s...), 0)
	}
	if size := len(text) + 8*len(offsets); size > stackSize/4 {
		return 0, fmt.Errorf("the program's arguments and environment take %d bytes, and the limit is %d", size, stackSize/4)
	}
	textAddr := (p.stackTop - uint64(len(text))) &^ 15
	for i := range offsets {
		offsets[i] += textAddr
	}

	headers, headerSize := p.executable.programHeaders()
	longs := append([]uint64{uint64(len(args))}, offsets[:len(args)]...)
	longs = append(append(longs, 0), offsets[len(args):]...)
	vector := p.Longs(append(longs, 0,
		atDataBlock, cpu.LineSize, atCodeBlock, cpu.LineSize, atFeatures, cellFeatures, atPageSize, pageSize, atClockTicks, clockTicks,
		atHeaders, headers, atHeaderSize, headerSize, atHeaderCount, uint64(len(p.executable.file.Progs)), atEntry, p.executable.file.Entry,
		atUser, guestfs.UserID, atActingUser, guestfs.UserID, atGroup, guestfs.UserID, atActingGroup, guestfs.UserID,
		atSecure, 0, atRandom, textAddr, atPlatform, textAddr+16, 0, 0)...)
	stack := (textAddr - uint64(len(vector))) &^ 15
	if err := p.memory.Write(textAddr, text); err != nil {
		return 0, err
	}
	return stack, p.memory.Write(stack, vector)
}

// programHeaders returns where the program headers are once loaded, and the size of one.
func (e *Executable) programHeaders() (addr, size uint64) {
	base := e.segments[0].Vaddr - e.segments[0].Off
	if e.wide {
		return base + binary.BigEndian.Uint64(e.data[32:]), 56
	}
	return base + uint64(binary.BigEndian.Uint32(e.data[28:])), 32
}

// enter points the thread at the function whose C address is given.
func (t *Thread) enter(function uint64) Errno {
	gpr := t.cpu.GPR()
	if !t.executable.usesDescriptors() {
		t.cpu.PC, gpr[12] = function, function
		return 0
	}
	descriptor, errno := t.readNumbers(function, 8, 2)
	t.cpu.PC, gpr[2] = descriptor[0], descriptor[1]
	return errno
}
