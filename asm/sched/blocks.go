package sched

import (
	"slices"

	"github.com/spukit/spukit/asm/sched/internal/flow"
	"github.com/spukit/spukit/asm/sched/internal/plan"
	"github.com/spukit/spukit/asm/sched/internal/source"
	"github.com/spukit/spukit/internal/loops"
	"github.com/spukit/spukit/isa"
)

// scheduleBlocks improves what is not a loop of one block.
func (s *scheduler) scheduleBlocks() {
	for _, b := range s.Blocks {
		if r := s.rewrites[b]; s.open(b) && !b.IsLoop() && (r == nil || r.loop == nil) {
			s.scheduleBlock(b)
		}
	}
	for _, c := range s.circuits {
		if report, r := s.reports[c.latch()], s.rewrites[c.latch()]; report != nil && !c.latch().IsLoop() && (r == nil || r.loop == nil) {
			report.After = min(report.Before, s.pace(c))
		}
	}
}

// A judge times the paths through one block.
type judge struct {
	*scheduler
	paths    [][]leg
	circuits []*circuit
	hints    []*flow.Hint // whose reach the block's length changes
}

func (s *scheduler) newJudge(b *flow.Block) *judge {
	j := &judge{scheduler: s}
	taken := alwaysTaken(b)
	for _, h := range s.Hints {
		if s.hints[h.Statement] != nil && spans(h, b) {
			j.hints, taken = append(j.hints, h), taken || h.Branch == b
		}
	}
	for _, c := range s.circuits {
		if slices.ContainsFunc(c.path, func(l leg) bool { return l.block == b }) {
			j.circuits, taken = append(j.circuits, c), taken || c.latch() == b
		}
		// A hint that was added before the loop has a reach too.
		if from := s.fallsInto(c.head()); c.holds(b) && s.rewrites[from] != nil && s.rewrites[from].hinted == c.latch() {
			j.hints = append(j.hints, &flow.Hint{Statement: plan.Added, In: from, Branch: c.latch()})
		}
	}
	around, next := []leg{{b, taken}}, b.Next
	if before := s.fallsInto(b); before != nil {
		around = slices.Insert(around, 0, leg{before, alwaysTaken(before)})
	}
	if taken {
		next = b.Taken
	}
	if next != nil {
		around = append(around, leg{next, alwaysTaken(next)})
	}
	j.paths = [][]leg{{{b, taken}}, around}
	for _, h := range j.hints {
		if path := straightOn(h.In, h.Branch); path != nil {
			j.paths = append(j.paths, path)
		}
	}
	return j
}

// times returns the cycles of every path with the rewrites as they stand, or nil if a hint is out of reach.
func (j *judge) times() (times []float64) {
	if slices.ContainsFunc(j.hints, func(h *flow.Hint) bool { return !j.inReach(h) }) {
		return nil
	}
	for _, path := range j.paths {
		times = append(times, j.cycles(path, nil))
	}
	for _, c := range j.circuits {
		times = append(times, j.pace(c))
	}
	return times
}

// saving returns how much faster some times are than others in all, or -1 if any is slower.
func saving(old, times []float64) (sum float64) {
	if times == nil {
		return -1
	}
	for i := range times {
		if times[i] > old[i] {
			return -1
		}
		sum += old[i] - times[i]
	}
	return sum
}

func (s *scheduler) scheduleBlock(b *flow.Block) {
	j, forced := s.newJudge(b), s.rewrites[b]
	hinted, hint, beyond := s.hintToAdd(b)
	if hinted != nil && hinted != b {
		j.circuits = append(j.circuits, s.circuitOf(hinted))
	}
	old := j.times()
	if old == nil {
		return
	}
	// Writing out a macro costs the reader something, so outside loops it has to pay well.
	best, least := forced, 0.0
	if forced == nil && len(j.circuits) == 0 && slices.ContainsFunc(s.Statements[b.First:b.Last+1], func(t source.Statement) bool { return t.Depth > 0 }) {
		least = float64(len(old)) * old[0] / 8
	}
	for _, lines := range plan.Orders(s.describe(b, s.liveOps(b)), s.steps, hint, beyond) {
		r := &rewrite{block: b, pieces: []plan.Piece{{Lines: lines}}, faster: true}
		if slices.ContainsFunc(lines, isAddedHint) {
			r.hinted = hinted
		}
		s.rewrites[b] = r
		times := j.times()
		if times != nil && r.hinted != nil && r.hinted != b {
			// The loop repays the cycle that its hint may take.
			for i := range j.paths {
				times[i] = min(times[i], max(old[i], times[i]-1))
			}
		}
		if gain := saving(old, times); gain > least || gain == least && best != nil && len(lines) < best.words() {
			best, least = r, gain
		}
	}
	if s.rewrites[b] = best; best == nil {
		delete(s.rewrites, b)
		return
	}
	if forced != nil {
		best.branchLabel, best.faster = forced.branchLabel, least > 0
	}
	if latch := best.hinted; latch != nil && latch != b {
		if s.rewrites[latch] == nil {
			s.rewrites[latch] = &rewrite{block: latch, pieces: []plan.Piece{{Lines: s.lines(latch)}}}
		}
		s.rewrites[latch].branchLabel = s.FreshLabel(s.stem(latch.Taken) + "_branch")
	}
}

func isAddedHint(l plan.Line) bool { return plan.IsHint(l.Word) && l.Source == plan.Added }

func (s *scheduler) circuitOf(latch *flow.Block) *circuit {
	if i := slices.IndexFunc(s.circuits, func(c *circuit) bool { return c.latch() == latch }); i >= 0 {
		return s.circuits[i]
	}
	return nil
}

// hintToAdd returns the block whose branch is worth a hint in b, the hint, and the words from the end of b to that branch.
func (s *scheduler) hintToAdd(b *flow.Block) (hinted *flow.Block, hint *plan.Line, beyond int) {
	if !s.steps.Hint || s.guarded(b, 0) {
		return nil, nil, 0
	}
	line := plan.Add("hbrr", 0)
	exit := b.Exit()
	if alwaysTaken(b) && exit.Op() != isa.IRET || s.circuitOf(b) != nil {
		if exit.Info().Has(isa.Indirect) {
			line = plan.Add("hbr", 0, 0, int32(exit.RA()))
		}
		return b, &line, 0
	}
	// A loop of several blocks can be hinted once, from here, if nothing in it replaces the hint.
	for _, c := range s.circuits {
		if latch := c.latch(); c.innermost && c.head() == b.Next && c.head() != latch && s.open(latch) && latch.Index > b.Index && (s.rewrites[latch] == nil || s.rewrites[latch].loop == nil) {
			busy := slices.ContainsFunc(s.Blocks[c.head().Index:latch.Index+1], func(in *flow.Block) bool { return loops.IsCall(in.Exit()) || s.guarded(in, 0) })
			if words := int(latch.End()-b.End()) / 4; !busy && words < plan.HintReach*3/4 && s.targetFromBefore(latch) != "" {
				return latch, &line, words
			}
		}
	}
	return nil, nil, 0
}

// guarded reports whether a hint in a block could replace one that is still needed, here or in a caller.
func (s *scheduler) guarded(b *flow.Block, depth int) bool {
	for _, h := range s.Hints {
		if s.hints[h.Statement] != nil && (h.In == b && depth == 0 || spans(h, b) && (depth == 0 || h.Branch != b) && !s.replaced(h, b)) {
			return true
		}
	}
	if slices.ContainsFunc(s.circuits, func(c *circuit) bool { return c.holds(b) && s.outerHint(c) != nil && !s.hintsAnew(c.head(), c.latch()) }) {
		return true
	}
	const deepest = 3
	return depth < deepest && slices.ContainsFunc(b.Function.Calls, func(call *flow.Block) bool { return s.guarded(call, depth+1) })
}

// replaced reports whether a loop's new hint takes the place of a hint before control reaches a block.
func (s *scheduler) replaced(h *flow.Hint, b *flow.Block) bool {
	return h.In.Index < b.Index && s.hintsAnew(h.In, b)
}

func (s *scheduler) hintsAnew(from, to *flow.Block) bool {
	return slices.ContainsFunc(s.Blocks[from.Index:to.Index+1], func(b *flow.Block) bool {
		r := s.rewrites[b]
		return r != nil && r.loop != nil && r.loop.OwnHint
	})
}
