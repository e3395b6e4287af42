package sched

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spukit/spukit/asm/sched"
	"github.com/spukit/spukit/isa"
)

// starvingLoop returns a function whose loop is paired and hinted, and has runs of loads that starve fetch
// in some places. Before the loop is a block that the scheduler will shorten.
func starvingLoop(random *rand.Rand, align, offset int) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, ".balign %d\n.space %d\nkernel: lqd $70,0($3); a $70,$70,$70; lqd $71,16($3); a $71,$71,$71; lqd $72,32($3)\n", align, offset)
	text.WriteString("nop; nop; nop; nop; nop; nop; hbrr last, top\ntop: ai $4,$4,-1; lnop\n")
	for pairs, run := 35+random.IntN(65), 0; pairs > 0; pairs, run = pairs-1, run-1 {
		if fmt.Fprintf(&text, "a $%d,$5,$6\n", 10+pairs%20); run > 0 {
			fmt.Fprintf(&text, "lqd $%d,%d($3)\n", 40+pairs%30, 16*pairs)
		} else {
			text.WriteString("hbrp\n")
			run = 11 + random.IntN(15)
		}
	}
	return []byte(text.String() + "a $9,$5,$6\nlast: brnz $4, top\nbi $lr\n")
}

func TestMovedLoopsDoNotStarve(t *testing.T) {
	for seed := range uint64(64) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := starvingLoop(random, []int{8, 128}[seed%2], 4*random.IntN(32))
		steps := sched.Reorder | sched.Pair | sched.Steps(random.IntN(int(sched.Pipeline)))
		var paces [2]float64
		var outcomes [2]outcome
		for i, source := range [][]byte{text, schedule(t, "k.s", text, sched.Options{Steps: steps}).Source} {
			image := build(t, "k.s", source)
			paces[i] = pace(func(trips uint32) outcome {
				outcomes[i] = call(t, image, "kernel", isa.Cell, areaAddress, trips)
				return outcomes[i]
			})
		}
		if expectSame(t, outcomes[0], outcomes[1], func(r int) bool { return r < 30 || r >= 40 && r <= 72 }); paces[1] > paces[0] {
			t.Errorf("seed %d: an iteration takes %v cycles, and took %v", seed, paces[1], paces[0])
		}
	}
}
