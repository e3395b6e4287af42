package sched

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/spukit/spukit/isa"
)

// A random program is kernel(n), with n in $3. It works on these registers and on area.
const (
	counter, limit, condition, index, stride, scratch = 3, 4, 5, 6, 7, 8
	firstPointer, pointers                            = 9, 3
	firstValue                                        = 12

	areaBytes = 0x18000
)

type generator struct {
	*rand.Rand
	strings.Builder
	chip      isa.Chip
	values    int  // how many registers hold data
	apart     bool // the pointers never meet
	mnemonics []*isa.Mnemonic
	labels    int
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 9))}
	g.chip, g.values, g.apart = isa.Chip(g.IntN(2)), []int{2, 4, 8, 20, 66}[g.IntN(5)], g.IntN(2) == 0
	doubles := g.IntN(4) == 0
	for m := range isa.Mnemonics() {
		info := m.Op.Info()
		if info.Traits == 0 && info.Writes != 0 && info.Class != isa.ChannelUnit && m.Op != isa.FSCRRD && (doubles || info.Class != isa.DoubleFloat) {
			g.mnemonics = append(g.mnemonics, m)
			if info.Class == isa.SingleFloat || info.Reads&isa.RT != 0 {
				g.mnemonics = append(g.mnemonics, m, m, m)
			}
		}
	}
	return g
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(g, "\t"+format+"\n", args...) }

func (g *generator) label() string {
	g.labels++
	return fmt.Sprintf(".L%d", g.labels)
}

func (g *generator) value() int { return firstValue + g.IntN(g.values) }

func (g *generator) pointer() int { return firstPointer + g.IntN(pointers) }

func (g *generator) arithmetic() {
	m := g.mnemonics[g.IntN(len(g.mnemonics))]
	values := make([]int32, len(m.Operands))
	for i, o := range m.Operands {
		switch {
		case o.Field == 0:
			values[i] = max(o.UsefulMin, -8) + g.Int32N(8)
		case i > 0 && g.IntN(10) == 0:
			values[i] = int32(counter + g.IntN(firstValue-counter))
		default:
			values[i] = int32(g.value())
		}
	}
	g.line("%s", m.Encode(values...))
}

func (g *generator) access() {
	verb, p := []string{"lq", "lq", "stq"}[g.IntN(3)], g.pointer()
	switch g.IntN(8) {
	case 0:
		g.line("%sx $%d, $%d, $%d", verb, g.value(), p, index)
	case 1:
		g.line("andi $%d, $%d, 0x70", scratch, g.value())
		g.line("%sx $%d, $%d, $%d", verb, g.value(), p, scratch)
	case 2:
		g.line("%sr $%d, area+%d", verb, g.value(), 16*g.IntN(3))
	default:
		g.line("%sd $%d, %d($%d)", verb, g.value(), 16*(g.IntN(7)-3), p)
	}
}

// body writes some instructions at random, with the given ones among them in their order.
func (g *generator) body(n int, among ...string) {
	accesses, rarity := g.IntN(6), []int{300, 300, 300, 8}[g.IntN(4)]
	for n+len(among) > 0 {
		if g.IntN(n+len(among)) < len(among) {
			g.line("%s", among[0])
			among = among[1:]
			continue
		}
		switch n--; {
		case g.IntN(rarity) == 0:
			g.line([]string{"wrch $MFC_WrTagMask, $%d", "rdch $%d, $MFC_RdTagMask", "fscrrd $%d", "nop $%d"}[g.IntN(4)], g.value())
		case g.IntN(10) < accesses:
			g.access()
		default:
			g.arithmetic()
		}
	}
}

func (g *generator) steps() (steps []string) {
	for p := firstPointer; p < firstPointer+pointers; p++ {
		for range []int{0, 1, 1, 1, 1, 1, 2}[g.IntN(7)] {
			if g.IntN(6) == 0 {
				steps = append(steps, fmt.Sprintf("a $%d, $%[1]d, $%d", p, stride))
			} else {
				steps = append(steps, fmt.Sprintf("ai $%d, $%[1]d, %d", p, []int{16, 16, 16, 32, -16, 4, -1}[g.IntN(7)]))
			}
		}
	}
	if g.IntN(3) == 0 {
		steps = append(steps, fmt.Sprintf("ai $%d, $%[1]d, 16", index))
	}
	g.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	return steps
}

// loop writes a loop that runs n times, counted in one of several ways. Unless plain, it may have branches and calls inside.
func (g *generator) loop(size int, plain bool) {
	top, end, done := g.label(), g.label(), g.label()
	among, branch := g.steps(), "brnz $3"
	switch g.IntN(6) {
	case 0:
		g.line("shli $4, $3, 4; il $3, 0")
		among, branch = append(among, "ai $3, $3, 16", "ceq $5, $3, $4"), "brz $5"
	case 1:
		g.line("mpyi $4, $3, 3; ai $4, $4, -4; il $3, 0")
		among, branch = append([]string{"cgt $5, $3, $4", "ai $3, $3, 3"}, among...), "brhz $5"
	case 2:
		g.line("sfi $3, $3, 0")
		among, branch = append([]string{"ai $3, $3, 1"}, append(among, "rotqbyi $5, $3, 0")...), "brhnz $5"
	case 3:
		g.line("stqr $3, area+256")
		among, branch = append(among, "lqr $5, area+256", "ai $5, $5, -1", "stqr $5, area+256"), "brnz $5"
	default:
		among = append(among, "ai $3, $3, -1")
	}
	if g.IntN(2) == 0 && size < 100 {
		g.line("hbrr %s, %s", end, top)
	}
	if g.IntN(2) == 0 {
		g.line(".balign 8")
	}
	g.line("%s:", top)
	if branch == "brnz $3" && g.IntN(3) == 0 {
		g.body(g.IntN(3))
		g.line("brz $3, %s", done)
		branch = ""
	}
	for !plain && g.IntN(2) == 0 {
		g.detour()
	}
	g.body(size, among...)
	if branch == "" {
		g.line("%s: br %s", end, top)
		if g.IntN(2) == 0 {
			g.line("stop 0x123")
		}
	} else {
		g.line("%s: %s, %s", end, branch, top)
	}
	g.line("%s:", done)
}

func (g *generator) detour() {
	g.body(g.IntN(12))
	if g.IntN(3) == 0 {
		g.line("brsl $2, helper")
		return
	}
	skip := g.label()
	g.line("andi $8, $%d, 1; brz $8, %s", g.value(), skip)
	g.body(1 + g.IntN(12))
	g.line("%s:", skip)
}

// program returns a source with a loop of about size instructions.
func (g *generator) program(size int, plain bool) string {
	g.line(".balign 8\nkernel:")
	g.line("il $%d, 0; il $%d, %d", index, stride, 16*g.IntN(3))
	for i := range pointers {
		offset := 0x4000 + 0x7000*i
		if !g.apart {
			offset = 0x4000 + 8*g.IntN(12)
		}
		if g.line("ila $%d, area+%d", firstPointer+i, offset); g.IntN(3) > 0 {
			g.line("andi $%d, $%[1]d, -1", firstPointer+i) // hides where it points
		}
	}
	g.body(g.IntN(10))
	g.loop(size, plain)
	for !plain && g.IntN(2) == 0 {
		g.detour()
	}
	g.body(g.IntN(20))
	g.line("bi $lr")
	if !plain {
		g.line("helper:")
		g.body(g.IntN(16))
		g.line("bi $2")
	}
	// The alignment keeps the area in one place, however long the code is.
	g.line(".bss; .balign 0x10000\narea: .space %d", areaBytes)
	return g.String()
}
