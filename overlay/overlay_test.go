package overlay_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf/link"
	"github.com/spukit/spukit/overlay"
)

// TestStack holds the analysis of a linked image, which follows stubs, against that of the linker, which follows relocations.
func TestStack(t *testing.T) {
	const frame = ".macro frame n\nstqd $0,16($1)\nai $1,$1,-\\n\n.endm\n.macro leave n\nai $1,$1,\\n\n.endm\n.global _start\n_start:\n"
	for name, c := range map[string]struct{ source, want string }{
		"plain labels":  {"frame 32\nbrsl $0,a\nbrsl $0,b\nstop 0x2000\na: frame 48\nloop: brnz $3,loop\nleave 48\nbi $0\nb: frame 64\nleave 64\nbi $0", "96 _start b"},
		"tail call":     {"frame 32\nleave 32\nbr a\n.type a,@function\na: frame 48\nleave 48\nbi $0", "48 _start a"},
		"early return":  {"frame 32\nbrz $3,1f\nleave 32\nbi $0\n1: brsl $0,a\nbi $0\na: frame 48\nbi $0", "80 _start a"},
		"falls into":    {"frame 32\n.global a\na: frame 48\nbi $0", "80 _start a"},
		"large frame":   {"ilhu $2,-2\niohl $2,0x10\na $1,$1,$2\nbi $0", "131056 _start"},
		"own address":   {"frame 32\nbrsl $126,.+4\nbi $0", "32 _start"},
		"recursion":     {"frame 32\nbrsl $0,a\nbi $0\na: frame 48\nbrsl $0,a\nbi $0", "80 _start a recursive"},
		"loop of jumps": {"br a\n.type a,@function\na: frame 16\nleave 16\nbr _start", "16 _start a"},
		"pointer":       {"frame 32\nbisl $0,$3\nbi $0", "32 _start indirect"},
		"alloca":        {"frame 32\nsf $1,$3,$1\nbi $0", "32 _start dynamic"},
		"overlays": {".type a,@function; .type b,@function\nframe 32\nbrsl $0,a\nbi $0\n.section .a,\"ax\"\na: frame 48\nbrsl $0,b\nbi $0\n" +
			".section .b,\"ax\"\nb: frame 64\nbi $0", "144 _start a b"},
	} {
		object, _, err := asm.Assemble("a.s", []byte(frame+c.source), asm.Options{})
		if err != nil {
			t.Fatal(err)
		}
		layout := link.Bytes("a.ld", []byte("SECTIONS { OVERLAY : { .a { *(.a) } .b { *(.b) } } } INSERT AFTER .text"))
		for _, compact := range []bool{false, true} {
			result, err := link.Link([]link.Input{link.Object(object), layout}, link.Options{StackAnalysis: true, Overlays: link.OverlayOptions{CompactStubs: compact}})
			if err != nil {
				t.Fatal(err)
			}
			for i, report := range []*overlay.StackReport{result.Stack, overlay.AnalyzeStack(result.Image)} {
				got := fmt.Sprint(report.Bytes, " ", strings.Join(report.Path, " "))
				for word, holds := range map[string]bool{" recursive": report.Recursive, " indirect": report.Indirect, " dynamic": report.Dynamic} {
					if holds {
						got += word
					}
				}
				if got != c.want {
					t.Errorf("%s (analysis %d, compact %v): %s, want %s", name, i, compact, got, c.want)
				}
			}
		}
	}
}

// TestPlansFit counts the stubs of random plans afresh, and adds everything up.
func TestPlansFit(t *testing.T) {
	made := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		units := make([]overlay.Unit, 2+random.IntN(60))
		for i := range units {
			units[i] = overlay.Unit{Size: 8 + 8*random.Uint32N(200), Fixed: i == 0}
			for range random.IntN(6) {
				to := random.IntN(len(units))
				units[i].Uses = append(units[i].Uses, overlay.Use{Unit: to, Target: 2*to + random.IntN(2), Pointer: random.IntN(9) == 0})
			}
		}
		space := overlay.Space{
			Total: 4000 + random.Uint32N(12000), Used: 1000, StubSize: 16, Regions: 1 + random.IntN(3),
			RegionSize: 2048 * random.Uint32N(2), Resident: 3500 * random.Uint32N(2),
		}
		plan, err := overlay.Plan(units, space)
		if err != nil {
			continue
		}
		made++
		if size := sizeOf(units, space, plan); size > space.Total {
			t.Errorf("seed %d: the plan takes %d bytes of %d", seed, size, space.Total)
		}
	}
	if made < 150 {
		t.Errorf("only %d of 300 programs have a plan", made)
	}
}

func sizeOf(units []overlay.Unit, space overlay.Space, plan [][]int) uint32 {
	home := func(unit int) int {
		return 1 + slices.IndexFunc(plan, func(o []int) bool { return slices.Contains(o, unit) })
	}
	sizes, stubs := make([]uint32, len(plan)+1), map[[2]int]bool{}
	for i, u := range units {
		if !u.Fixed {
			sizes[home(i)] += u.Size
		}
		for _, use := range u.Uses {
			if to := home(use.Unit); to != 0 && use.Pointer {
				stubs[[2]int{0, use.Target}] = true
			} else if to != 0 && to != home(i) {
				stubs[[2]int{home(i), use.Target}] = true
			}
		}
	}
	for stub := range stubs {
		if stub[0] == 0 || !stubs[[2]int{0, stub[1]}] {
			sizes[stub[0]] += space.StubSize
		}
	}
	regions := make([]uint32, space.Regions)
	for n, size := range sizes[1:] {
		regions[n%space.Regions] = max(regions[n%space.Regions], (size+15)&^15)
	}
	total := space.Used + sizes[0] + 16*uint32(len(plan)+1)
	for _, size := range regions {
		total += size + 4
	}
	return total
}
