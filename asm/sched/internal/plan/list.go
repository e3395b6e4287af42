package plan

import (
	"slices"

	"github.com/spukit/spukit/isa"
)

// A schedule gives each instruction a cycle, counted from the start of its own iteration.
type schedule struct {
	*graph
	time     []int
	interval int // between the starts of iterations
}

// width returns the cycles for which an instruction keeps its pipe; one of more than 1 keeps both.
func (y *body) width(i int) int { return 1 + y.class(i).Stall(y.Chip) }

// clashes reports whether instruction j cannot issue in the first cycle that i leaves free, as they share the floating-point unit.
func (y *body) clashes(i, j int) bool {
	first, second := y.class(i), y.class(j)
	if first == isa.FloatInteger {
		return second == isa.SingleFloat || second == isa.DoubleFloat && y.Chip == isa.PowerXCell
	}
	return y.width(i) > 1 && second == isa.SingleFloat
}

// heights returns the cycles from each instruction to the end of the longest chain that it starts within an iteration.
func (g *graph) heights() []int {
	height := make([]int, len(g.ops))
	for i := range slices.Backward(g.ops) {
		for _, e := range g.succ[i] {
			if e.distance == 0 {
				height[i] = max(height[i], int(e.latency)+height[e.to])
			}
		}
	}
	return height
}

// urgencies returns heights that also count results which are needed after the block, and put hints first.
func (g *graph) urgencies() []int {
	const hintLead = 1000
	height := make([]int, len(g.ops))
	for i, op := range slices.Backward(g.ops) {
		switch w := g.result[i]; {
		case op.Word.Info().Has(isa.Hint):
			height[i] = hintLead
		case w != nil && (w.liveOut || w.liveIn):
			height[i] = g.class(i).Latency(g.Chip)
		}
		for _, e := range g.succ[i] {
			if e.distance == 0 {
				height[i] = max(height[i], int(e.latency)+height[e.to])
			}
		}
	}
	return height
}

// list schedules one iteration alone: each cycle takes the ready instructions of highest priority.
// It looks no further than window instructions past the first that is left, which bounds the registers in use.
func (g *graph) list(priority []int, window int) *schedule {
	n := len(g.ops)
	s := &schedule{graph: g, time: make([]int, n)}
	waiting, earliest, left := make([]int, n), make([]int, n), make([]int, n)
	for i := range g.ops {
		left[i] = i
		for _, e := range g.pred[i] {
			if e.distance == 0 {
				waiting[i]++
			}
		}
	}
	previous, previousEnd := -1, -1
	choose := func(cycle, pipe int) int {
		best := -1
		for _, i := range left {
			if i >= left[0]+window {
				break
			}
			ready := waiting[i] == 0 && earliest[i] <= cycle && (i != g.last || len(left) == 1)
			if ready && pipeOf(g.ops[i].Word) == pipe && (cycle != previousEnd || !g.clashes(previous, i)) && (best < 0 || priority[i] > priority[best]) {
				best = i
			}
		}
		return best
	}
	issue := func(i, cycle int) {
		s.time[i] = cycle
		at := slices.Index(left, i)
		left = slices.Delete(left, at, at+1)
		for _, e := range g.succ[i] {
			if e.distance == 0 {
				waiting[e.to]--
				earliest[e.to] = max(earliest[e.to], cycle+int(e.latency))
			}
		}
	}
	for ; len(left) > 0; s.interval++ {
		cycle := s.interval
		if i := choose(cycle, int(isa.Even)); i >= 0 {
			// What would hold both pipes lets a more urgent instruction of the other go first.
			if odd := choose(cycle, int(isa.Odd)); g.width(i) == 1 || odd < 0 || priority[odd] < priority[i] {
				issue(i, cycle)
				previous, previousEnd = i, cycle+g.width(i)
				if s.interval = previousEnd - 1; g.width(i) > 1 {
					continue
				}
			}
		}
		if i := choose(cycle, int(isa.Odd)); i >= 0 {
			issue(i, cycle)
		}
	}
	return s
}

// inOrder returns the edges that keep the instructions as they were written.
func (y *body) inOrder() (chain []edge) {
	for i := 1; i < len(y.ops); i++ {
		chain = append(chain, y.after(i-1, i, 0))
	}
	return chain
}

// widestWindow holds enough to fill any wait, and keeps the work on a long block in proportion.
const widestWindow = 192

// listings returns the block scheduled alone in a few ways, those that change least first.
func (y *body) listings(steps Steps) (all [][]row) {
	offer := func(s *schedule) bool {
		names, ok := s.allocate()
		if ok {
			all = append(all, (&expander{schedule: s, names: names}).alone())
		}
		return ok
	}
	n := len(y.ops)
	if steps.Pair {
		offer(newGraph(y, freedom{copies: 1}, y.inOrder()).list(make([]int, n), 2))
	}
	for _, rename := range []bool{false, true} {
		if !steps.Reorder || rename && !steps.Rename {
			break
		}
		g := newGraph(y, freedom{rename: rename, copies: 1}, nil)
		for _, priority := range [][]int{g.urgencies(), g.heights()} {
			for window := min(n, widestWindow); window > 0 && !offer(g.list(priority, window)); {
				window /= 2
			}
		}
	}
	return all
}
