// Package sched holds the scheduler against the emulator: scheduled code must compute the same, in no more cycles.
package sched

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/asm/sched"
	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

var (
	update    = flag.Bool("update", false, "rewrite the table in the manual")
	firstSeed = flag.Uint64("first", 0, "the first seed of the random programs")
	seeds     = flag.Uint64("seeds", testenv.Quota(30), "how many random programs of each kind to try")
)

func schedule(t testing.TB, name string, text []byte, options sched.Options) *sched.Result {
	t.Helper()
	options.Assembler.Library = spukit.Library()
	result, err := sched.Schedule(name, text, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func build(t testing.TB, name string, text []byte) *elf.Image {
	t.Helper()
	image, warnings, err := spukit.Build([]spukit.File{{Name: name, Data: text}}, spukit.Options{Call: "kernel"})
	if err != nil || len(warnings) > 0 {
		t.Fatalf("%v%v\n%s", err, warnings, text)
	}
	return image
}

// An outcome is what a call leaves behind.
type outcome struct {
	emu.SPEResult
	memory []byte
}

// noise fills registers and memory.
var noise = func() []byte {
	data := make([]byte, areaBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
	return data
}()

const areaAddress = 0x10000

// call runs a function with noise in the area and in every register but for its arguments.
func call(t testing.TB, image *elf.Image, function string, chip isa.Chip, arguments ...uint32) outcome {
	t.Helper()
	o, err := tryCall(t, image, function, chip, arguments...)
	if err != nil {
		t.Error(err)
	}
	return o
}

func tryCall(t testing.TB, image *elf.Image, function string, chip isa.Chip, arguments ...uint32) (outcome, error) {
	t.Helper()
	m, err := emu.New(emu.Config{Model: [...]emu.Model{emu.PS3, emu.QS22}[chip], Engine: "interp", Checks: emu.NoChecks, MaxCycles: 1e6})
	if err != nil {
		t.Fatal(err)
	}
	result, err := m.Execute(t.Context(), emu.Job{Image: image, Call: function, Prepare: func(s *emu.SPE) error {
		for r := 2; r < isa.NumRegs; r++ {
			s.SetRegister(r, isa.QuadFromBytes(noise[16*r:]))
		}
		for i, argument := range arguments {
			s.SetRegister(3+i, isa.Splat(argument))
		}
		_, err := s.LocalStore().WriteAt(noise, areaAddress)
		return err
	}})
	if result == nil {
		return outcome{SPEResult: emu.SPEResult{Registers: make([]isa.Quad, isa.NumRegs)}}, err
	}
	area := make([]byte, areaBytes)
	testenv.Must(m.SPEs()[0].LocalStore().ReadAt(area, areaAddress))
	return outcome{result.SPEs[0], area}, err
}

// expectSame compares memory, the flags, the live registers and those that a function must preserve.
func expectSame(t testing.TB, want, got outcome, live func(register int) bool) {
	t.Helper()
	for r := 3; r < isa.NumRegs; r++ {
		if (r >= 80 || live(r)) && got.Registers[r] != want.Registers[r] {
			t.Errorf("$%d is %v, want %v", r, got.Registers[r], want.Registers[r])
		}
	}
	if !bytes.Equal(got.memory, want.memory) || got.FPSCR != want.FPSCR {
		t.Errorf("memory or the flags differ")
	}
}

// pace measures the cycles of an iteration. Every unrolling divides the difference of the two trip counts.
func pace(run func(trips uint32) outcome) float64 {
	const few, more = 48, 192
	return float64(run(few+more).Cycles-run(few).Cycles) / more
}

var register, ignored = regexp.MustCompile(`\$\d+`), regexp.MustCompile(`nop .*`)

func TestRandomLoops(t *testing.T) { testRandom(t, true) }

func TestRandomBlocks(t *testing.T) { testRandom(t, false) }

func testRandom(t *testing.T, plain bool) {
	pipelined := uint64(0)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := newGenerator(seed)
		size := 1 + g.IntN(24)
		if seed%30 == 29 {
			size = 60 + g.IntN(240)
		}
		text := []byte(g.program(size, plain))
		options := sched.Options{Chip: g.chip, NoAlias: g.apart}
		// The helper's registers are the caller's business only if the caller names them too.
		own, _, _ := bytes.Cut(text, []byte("helper:"))
		named := map[string]bool{}
		for _, name := range register.FindAll(ignored.ReplaceAll(own, nil), -1) {
			named[string(name[1:])] = true
		}
		live := func(r int) bool { return r <= 18 || named[strconv.Itoa(r)] }
		if g.IntN(3) == 0 {
			options.Steps = sched.Steps(1 + g.IntN(int(sched.AllSteps)))
		}
		if g.IntN(4) == 0 {
			options.Results = 1 + g.IntN(20)
			live = func(r int) bool { return r < 3+options.Results }
		}
		result := schedule(t, "kernel.s", text, options)
		before, after := build(t, "kernel.s", text), build(t, "kernel.s", result.Source)
		loop := result.Loops[0]
		for trips := uint32(1); trips <= uint32(loop.Stages+loop.Unroll+1) && !t.Failed(); trips++ {
			want, got := call(t, before, "kernel", g.chip, trips), call(t, after, "kernel", g.chip, trips)
			if expectSame(t, want, got, live); t.Failed() {
				t.Logf("with %d iterations", trips)
			}
		}
		if plain && !t.Failed() {
			old := pace(func(trips uint32) outcome { return call(t, before, "kernel", g.chip, trips) })
			now := pace(func(trips uint32) outcome { return call(t, after, "kernel", g.chip, trips) })
			// A miss takes a cycle more or less by the address that it goes to.
			margin := 1.0
			if options.Steps == 0 && loop.After < loop.Before && !loop.Tested {
				margin = 0
			}
			if now > old+margin || now > loop.After+margin && !loop.Tested { // the pointers may really overlap
				t.Errorf("an iteration takes %g cycles; it took %g, and the report says %g", now, old, loop.After)
			}
		}
		if len(result.Skipped) > 0 {
			t.Errorf("left alone: %v", result.Skipped)
		}
		if t.Failed() {
			t.Fatalf("seed %d, %+v\n%s\n%s", seed, options, text, result.Source)
		}
		if loop.Stages > 1 {
			pipelined++
		}
	}
	if t.Logf("%d of %d were pipelined", pipelined, *seeds); pipelined < *seeds/20 {
		t.Error("that is too few to test much")
	}
}
