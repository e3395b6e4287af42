package jit_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spukit/spukit/emu/internal/jit"
	"github.com/spukit/spukit/emu/internal/spu"
	"github.com/spukit/spukit/isa"
)

// These loops reach what random programs seldom do.
func TestCorners(t *testing.T) {
	const data, one, huge = 0x8000, 0x3f800000, 0x7f000000
	type code = []isa.Inst
	for name, c := range map[string]struct {
		loop    code // a branch to its start follows
		prepare func(s *subject)
	}{
		"a result that the host gets wrong decides a branch": {
			code{
				inst("ai", 3, 3, 16), inst("lqd", 4, 0, 3), inst("fa", 5, 4, 4), inst("rotmi", 6, 5, -23), inst("ceqi", 6, 6, 255),
				inst("brnz", 6, 8), inst("ai", 7, 3, 0), inst("a", 8, 8, 7),
			},
			func(s *subject) {
				for i := range 1000 {
					isa.Splat(one).Put(s.LS[data+16*i:])
				}
				isa.Splat(huge).Put(s.LS[data+16*101:])
			},
		},
		"a sum of zero is converted with the largest scale": {
			code{inst("fa", 5, 4, 4), inst("cfltu", 6, 5, 127), inst("cflts", 7, 5, 127)},
			func(*subject) {},
		},
		"a counted loop runs into a watch": {
			code{inst("ai", 3, 3, 16), inst("lqd", 4, 0, 3), inst("stqd", 3, 32, 3)},
			func(s *subject) { s.SetWatch(data+16*101, 16, spu.CheckLoads|spu.CheckStores) },
		},
		"neighbouring loads wrap around local store": {
			code{inst("ai", 3, 3, 16), inst("lqd", 4, 0, 3), inst("lqd", 5, 0x200, 3), inst("a", 6, 6, 5)},
			func(s *subject) { s.Regs[3] = isa.Splat(isa.LocalStoreSize - 0x800) },
		},
		"registers have changed places at an exit": {
			code{
				inst("ori", 6, 4, 0), inst("ori", 4, 5, 0), inst("ori", 5, 6, 0), inst("ai", 3, 3, 1), inst("andi", 6, 3, 4),
				inst("brnz", 6, 12), inst("ai", 4, 4, 1), inst("ai", 5, 5, 2),
			},
			func(s *subject) { s.Regs[4] = isa.Splat(1000) },
		},
		"a trace ends while loads hold up a fetch": {
			slices.Concat(slices.Repeat(code{inst("lnop")}, 505), slices.Repeat(code{inst("lqd", 4, 0, 3)}, 30), slices.Repeat(code{inst("lnop")}, 80)),
			func(*subject) {},
		},
	} {
		t.Run(name, func(t *testing.T) {
			const start = 0x108
			l := newLockstep(t, isa.Cell, true, jit.Options{Threshold: 2})
			l.place(start, append(c.loop, inst("bra", start))...)
			l.each(func(s *subject) {
				s.PC, s.Regs[3] = start, isa.Splat(data)
				c.prepare(s)
			})
			for cycles := range uint64(30) {
				l.run(400 + 7*cycles)
			}
			l.settle()
		})
	}
}

// TestRegularShuffles tries the patterns for which a host may have instructions of its own, on registers and on what has just been loaded.
func TestRegularShuffles(t *testing.T) {
	const start, data, pattern = 0x100, 0x8000, 20
	var picks []func(i int) int
	for shift := range 16 {
		picks = append(picks, func(i int) int { return i + shift })
	}
	for _, size := range []int{1, 2, 4, 8} {
		for half := range 2 {
			picks = append(picks,
				func(i int) int { return (i/size*2+half)*size + i%size },
				func(i int) int { return i/size%2*16 + half*8 + i/size/2*size + i%size },
				func(i int) int { return i/size%2*16 + (i/size&^1+half)*size + i%size })
		}
	}
	for _, pick := range picks {
		l, r := newLockstep(t, isa.Cell, false, jit.Options{Threshold: 2}), rand.New(rand.NewPCG(1, 2))
		l.place(start, inst("ai", 3, 3, 16), inst("lqd", 4, 0, 3), inst("lqd", 5, 0x1000, 3),
			inst("shufb", 6, 4, 5, pattern), inst("shufb", 7, 5, 4, pattern), inst("shufb", 8, 6, 7, pattern), inst("stqd", 8, -0x1000, 3),
			inst("a", 9, 9, 6), inst("a", 10, 10, 7), inst("shufb", 11, 9, 10, pattern), inst("shufb", 12, 10, 9, pattern), inst("shufb", 13, 4, 9, pattern),
			inst("stqd", 11, -0x2000, 3), inst("a", 9, 9, 12), inst("a", 10, 10, 13), inst("bra", start))
		noise, control := make([]byte, 0x2000), make([]byte, 16)
		for i := range noise {
			noise[i], control[i%16] = byte(r.Uint32()), byte(pick(i%16))
		}
		l.each(func(s *subject) {
			s.PC, s.Regs[3], s.Regs[pattern] = start, isa.Splat(data), isa.QuadFromBytes(control)
			copy(s.LS[data:], noise)
		})
		l.run(2000)
		l.settle()
	}
}
