package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spukit/spukit/internal/english"
	"github.com/spukit/spukit/isa"
)

const (
	mostLanes = 32
	// spansInView is how many spans of one lane can be told apart across the page.
	spansInView = 120
)

type pageLanes struct {
	Overview      []overviewLane // empty if the close-up is of the whole run
	OverviewTicks []axisTick
	CloseUp       []closeLane
	Ticks         []axisTick
	Window        string
	Zoom          int
	Omitted       int
}

// An overviewLane has an outline for each activity: the share of each bucket that it takes.
type overviewLane struct {
	Number   int
	Width    float64 // in buckets
	Outlines [activities]string
}

type closeLane struct {
	Number int
	Spans  []pageSpan
}

type pageSpan struct {
	Class, Tip  string
	Left, Width float64 // in percent
}

type axisTick struct {
	Left float64
	Text string
}

func (r *Report) pageLanes() (p pageLanes) {
	numbers, end := r.numbers(), max(r.result.Cycles, 1)
	p.Omitted, numbers = max(len(numbers)-mostLanes, 0), numbers[:min(len(numbers), mostLanes)]
	w := r.lanes.closeUp(end)
	if w.from > 0 || w.to < end {
		p.Window, p.OverviewTicks = fmt.Sprintf("Cycles %s to %s", english.Number(w.from), english.Number(w.to)), axis(0, end, 8)
		for _, number := range numbers {
			p.Overview = append(p.Overview, r.lanes.overview(number, end))
		}
	}
	// Waits are drawn over the time that an SPE runs.
	spans := slices.SortedStableFunc(slices.Values(w.spans), func(a, b span) int { return cmp.Compare(a.activity, b.activity) })
	p.Zoom = 1
	for _, number := range numbers {
		lane := closeLane{Number: number}
		for _, s := range spans {
			if from, to := max(s.from, w.from), min(s.to, w.to); s.number == number && from < to {
				lane.Spans = append(lane.Spans, pageSpan{
					Class: [...]string{running: "run", waiting: "wait", getting: "get", putting: "put"}[s.activity], Tip: s.tip(),
					Left: english.Share(from-w.from, w.to-w.from), Width: english.Share(to-from, w.to-w.from),
				})
			}
		}
		p.CloseUp, p.Zoom = append(p.CloseUp, lane), max(p.Zoom, len(lane.Spans)/spansInView)
	}
	p.Ticks = axis(w.from, w.to, 8*p.Zoom)
	return p
}

func (s span) tip() string {
	what := "Running"
	switch s.activity {
	case waiting:
		what = "Blocked on " + isa.ChannelName(uint8(s.detail))
	case getting:
		what = "DMA in, " + english.Count(s.detail, "byte")
	case putting:
		what = "DMA out, " + english.Count(s.detail, "byte")
	}
	return fmt.Sprintf("%s\n%s from cycle %s", what, english.Count(s.to-s.from, "cycle"), english.Number(s.from))
}

func (l *lanes) overview(number int, end uint64) overviewLane {
	width := uint64(1) << l.shift
	lane := overviewLane{Number: number, Width: float64(end) / float64(width)}
	for a, buckets := range l.byNumber[number].buckets {
		var outline strings.Builder
		outline.WriteString("M0 100")
		last := 100
		for i, cycles := range buckets {
			if y := 100 - int(min(english.Share(cycles, width), 100)); y != last {
				fmt.Fprintf(&outline, "H%dV%d", i, y)
				last = y
			}
		}
		lane.Outlines[a] = outline.String() + fmt.Sprintf("H%dV100Z", bucketCount)
	}
	return lane
}

// axis returns at most so many ticks, at round numbers of cycles.
func axis(from, to uint64, most int) (ticks []axisTick) {
	least := max(float64(to-from)/float64(most), 1)
	step := uint64(math.Pow(10, math.Floor(math.Log10(least))))
	for _, factor := range []uint64{1, 2, 5, 10} {
		if float64(step*factor) >= least {
			step *= factor
			break
		}
	}
	for at := (from + step - 1) / step * step; at+step/2 < to; at += step {
		ticks = append(ticks, axisTick{english.Share(at-from, to-from), english.Number(at)})
	}
	return ticks
}
