package jit_test

import (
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
