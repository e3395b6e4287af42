package jit_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/spukit/spukit/emu/internal/jit"
	"github.com/spukit/spukit/emu/internal/spu"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
	"github.com/spukit/spukit/pipeline"
)

var (
	programs  = flag.Uint64("programs", testenv.Quota(120), "how many random programs to run")
	firstSeed = flag.Uint64("seed", 0, "of the first random program")
)

func TestRandomPrograms(t *testing.T) {
	var instructions uint64
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			code, entry := generate(r)
			instructions += runRandom(t, r, code, entry)
		})
	}
	if t.Logf("%d instructions in each engine", instructions); instructions > 0 && instructions < 1000**programs { // none run where there is no JIT
		t.Error("the programs end too soon to test much")
	}
}

// FuzzEngines runs any words as a program, or as changes to a random one.
func FuzzEngines(f *testing.F) {
	f.Add(uint64(1), true, []byte{})
	f.Add(uint64(2), true, []byte{0, 0, 0, 9, 0xe0, 0x61, 0x42, 0x06})
	f.Add(uint64(3), false, []byte{0x1c, 0x00, 0x41, 0x83, 0x58, 0xc0, 0xc2, 0x04, 0x24, 0x00, 0x3d, 0x04})
	f.Fuzz(func(t *testing.T, seed uint64, patches bool, data []byte) {
		r := rand.New(rand.NewPCG(seed, 1))
		var code []isa.Inst
		for ; len(data) >= 4 && len(code) < 1000; data = data[4:] {
			code = append(code, isa.Inst(binary.BigEndian.Uint32(data)))
		}
		if !patches {
			runRandom(t, r, append(code, inst("bra", programStart)), programStart)
			return
		}
		program, entry := generate(r)
		for ; len(code) >= 2; code = code[2:] {
			program[uint32(code[0])%uint32(len(program))] = code[1]
		}
		runRandom(t, r, program, entry)
	})
}

// A world is what happens around a random program.
type world struct {
	*lockstep
	*rand.Rand
	code    []isa.Inst
	entry   uint32
	watches bool
	rarity  int // of extreme values among the ordinary ones
}

func runRandom(t *testing.T, r *rand.Rand, code []isa.Inst, entry uint32) (instructions uint64) {
	options := jit.Options{Threshold: pick[uint8](r, 1, 3, 10), Limit: pick(r, 0, 0, 0, 0, 256<<10)}
	w := &world{lockstep: newLockstep(t, pick(r, isa.Cell, isa.Cell, isa.PowerXCell), r.IntN(4) > 0, options), Rand: r}
	w.code, w.entry = code, entry
	w.rarity, w.watches = pick(r, 3, 40, 1000), r.IntN(2) == 0
	floor, tallied := pick[uint32](r, 0, 0, stackTop-400), r.IntN(4) == 0
	w.each(func(s *subject) {
		if s.StackFloor = floor; tallied {
			s.Tally = s
		}
	})
	w.place(0, inst("ai", firstFree, firstFree, 1), inst("irete"))
	w.restart()
	for i := 0; i < 1500 && w.subjects[0].Pipeline.Instructions < 40_000; i++ {
		w.attend(w.run(pick[uint64](r, 0, 30, 300, 2000)))
		w.meddle()
	}
	w.settle()
	return w.subjects[0].Pipeline.Instructions
}

func (w *world) restart() {
	w.place(programStart, w.code...)
	w.refresh()
	w.each(func(s *subject) {
		s.Regs[stackReg], s.Regs[anythingReg] = isa.Splat(stackTop), isa.Splat(anythingAt)
		s.Regs[singlesReg], s.Regs[doublesReg] = isa.Splat(singlesAt), isa.Splat(doublesAt)
		s.PC = w.entry
		s.Restart()
	})
}

func (w *world) number(ordinary func(*rand.Rand) spu.Quad) spu.Quad {
	if w.IntN(w.rarity) == 0 {
		return anyQuad(w.Rand)
	}
	return ordinary(w.Rand)
}

// refresh gives the program new data, since random code soon makes everything zero.
func (w *world) refresh() {
	first := &w.subjects[0].State
	for at := 0; at < areaSize/4; at += 16 {
		w.number(ordinarySingles).Put(first.LS[singlesAt+at:])
		w.number(ordinaryDoubles).Put(first.LS[doublesAt+at:])
		anyQuad(w.Rand).Put(first.LS[anythingAt+at:])
	}
	for reg := firstFree; reg < firstSingle; reg++ {
		first.Regs[reg] = anyQuad(w.Rand)
	}
	for i := range firstDouble - firstSingle {
		first.Regs[firstSingle+i], first.Regs[firstDouble+i] = w.number(ordinarySingles), w.number(ordinaryDoubles)
	}
	rounding, inexact := pick(w.Rand, 0, 0, 0, 0, 0, 0x500, 0xa00, 0xf00, w.Uint32()&0xf00), pick[uint32](w.Rand, 0, 0x800, 0x800)
	first.SetFPSCR(isa.Words(rounding, inexact, pick(w.Rand, inexact, inexact, w.Uint32()), 0))
	w.each(func(s *subject) {
		s.Regs, s.FPSCR = first.Regs, first.FPSCR
		for _, area := range []int{singlesAt, doublesAt, anythingAt} {
			copy(s.LS[area:], first.LS[area:area+areaSize/4])
		}
	})
}

func (w *world) attend(exit spu.Exit) {
	switch exit.Reason {
	case spu.ExitChannel:
		value, wait := w.Uint32(), pick[uint64](w.Rand, 0, 0, 0, 1, 7, 40, 126, 500)
		stall := pick[uint64](w.Rand, 0, 0, 0, 1, 4)
		w.each(func(s *subject) {
			if stall > 0 {
				s.Stall(stall, pipeline.DMAPort)
			}
			s.CompleteChannel(exit, value, s.ChannelCycle(exit)+wait)
		})
	case spu.ExitStop:
		w.each(func(s *subject) { s.Restart() })
	case spu.ExitInvalid:
		w.restart()
	}
	if pc := w.subjects[0].PC; pc >= programStart+4*uint32(len(w.code)) {
		w.restart()
	}
}

// meddle does, now and then, what the rest of a machine does between slices.
func (w *world) meddle() {
	code := programStart + 4*w.Uint32N(uint32(len(w.code)))
	data, watch := pick[uint32](w.Rand, singlesAt, doublesAt, anythingAt)+w.Uint32N(0x400), spu.Watch(w.IntN(4))
	switch n := w.IntN(100); {
	case n < 12:
		w.refresh()
	case n < 30 && w.subjects[0].Interrupts && w.subjects[0].PC >= programStart:
		w.each(func(s *subject) { s.Interrupt() })
	case n == 30 && w.watches:
		w.each(func(s *subject) { s.SetWatch(data, 100, watch) })
	case n > 30 && n < 40:
		w.each(func(s *subject) { s.ClearWatch(singlesAt, 3*areaSize, spu.CheckLoads|spu.CheckStores) })
	case n == 40:
		w.each(func(s *subject) { s.Overwritten(code, 64, 0) })
	case n == 41:
		w.each(func(s *subject) { s.Stall(uint64(code%8*code%200), pipeline.DMAPort) })
	case n == 42:
		w.settle()
	}
}
