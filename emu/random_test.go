package emu_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/internal/emutest"
	"github.com/spukit/spukit/internal/testenv"
)

var programs = flag.Int("programs", 20, "how many random programs to try")

// randomProgram uses the channels and the MFC in no sensible order. It seldom
// faults or blocks, so that it gets far.
func randomProgram(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	source := []string{withHandler, "rotqbyi $3, $3, 4; xori $3, $3, 1; lr $5, $4; ila $15, list; il $16, 24; again:"}
	for range 40 {
		var step string
		switch random.IntN(9) {
		case 0, 1:
			step = "dma " + pick("0x20", "0x21", "0x22", "0x40", "0x41", "0x42", "0xc0", "0xb8") + ", $10, $5, $11, $12"
		case 2:
			step = "dma " + pick("0xd0", "0xb4", "0xb0", "0x89") + ", $10, $4, $11, $12"
		case 3:
			step = "rchcnt $13, $ch21; cgti $13, $13, 12; brz $13, 1f; dma_list " + pick("0x24", "0x44", "0x46") + ", $10, $4, $15, $16, $12; 1: wrch $ch26, $12"
		case 4:
			step = "spe_address $14, $3, " + pick("SPE_IN_MBOX", "SPE_SIG_NOTIFY_1", "0x4401c", "0x44004", "0x4321c") + "; dma_send_word $14, $12, $10, $12"
		case 5:
			step = fmt.Sprintf("rchcnt $13, $ch%[1]s; brz $13, 1f; rdch $13, $ch%[1]s; 1:", pick("3", "8", "24", "25", "27", "29"))
		case 6:
			step = "wrch $ch" + pick("1, $11", "2, $11", "7, $11", "9, $12", "22, $11", "23, $12", "26, $12")
		case 7:
			step = pick("lr $5, $4", "spe_address $5, $3, buf")
		default:
			step = pick("lqd $13, 0($10)", "stqd $11, 16($10)", "wrch $ch26, $12; dma_wait_any $13, $11")
		}
		source = append(source, fmt.Sprintf("ila $10, buf + %d; il $11, %d; il $12, %d; %s", random.IntN(32)*64, 16<<random.IntN(9), random.IntN(3), step))
	}
	return strings.Join(source, "\n") + `
	br	again
	.data
	.balign	8
list:	.long	128, data@ppu, 0x80000004, data@ppu + 132, 1024, data@ppu + 4096`
}

func TestRandomProgramsEndAlikeWithAndWithoutChecks(t *testing.T) {
	var commands uint64
	for seed := range uint64(*programs) {
		source := randomProgram(rand.New(rand.NewPCG(seed, 1)))
		image := emutest.Build(t, source)
		var results []*emu.Result
		for _, checks := range []emu.Checks{emu.Warn, emu.NoChecks} {
			// Eight contexts on six SPEs, so that they also take turns.
			r, _ := host(t, emu.Config{Checks: checks, MaxCycles: 150_000, Fast: seed%2 == 0}, emu.SPEOptions{}, 0, "", func(th *emu.Thread, _ []*emu.SPE) {
				m := th.Machine()
				data := testenv.Must(m.Alloc("data", 1<<16))
				for range 8 {
					s := testenv.Must(m.NewSPE(emu.SPEOptions{}))
					testenv.Expect(t, "load", s.Load(image), nil)
					s.SetArgs(data.Addr(), 0)
				}
				for _, s := range m.SPEs() {
					s.Start(th)
				}
			})
			r.Warnings = nil
			results = append(results, r)
		}
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Fatalf("seed %d: the checks changed the outcome of:\n%s", seed, source)
		}
		for _, s := range results[0].SPEs {
			var sum uint64
			for _, cycles := range s.Causes {
				sum += cycles
			}
			if commands += s.DMA.Commands; sum != s.Cycles || s.Cycles > 160_000 {
				t.Fatalf("seed %d: SPE %d has %d cycles, and causes for %d", seed, s.Number, s.Cycles, sum)
			}
		}
	}
	if t.Logf("%d commands", commands); commands < 100*uint64(*programs) {
		t.Error("the programs end too soon to test much")
	}
}
