package emu_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/internal/emutest"
	"github.com/spukit/spukit/internal/testenv"
)

var increments = flag.Int("increments", 20, "what each SPE adds to the counter in each of the hundred runs")

func counter(increments int) string {
	return fmt.Sprintf(`
	ila	$10, buf
	il	$11, 1
	ila	$12, %d
1:	atomic_add $13, $4, $11, $10
	ai	$12, $12, -1
	brnz	$12, 1b`, increments)
}

func TestSixteenSPEsShareACounter(t *testing.T) {
	r := emutest.Execute(t, emu.Config{Model: emu.QS20}, emu.Job{Image: emutest.Build(t, counter(10000)), SPEs: 16})
	testenv.Expect(t, "error", r.Err, nil)
	testenv.Expect(t, "warnings", len(r.Warnings), 0)
	testenv.Expect(t, "counter", r.Word(0), 160000)
	var commands uint64
	for _, s := range r.SPEs {
		commands += s.DMA.Commands
	}
	if t.Logf("%d cycles, %d commands", r.Cycles, commands); commands <= 2*160000 {
		t.Error("no update had to be retried")
	}
}

func TestAHundredRunsGiveOneReport(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	job := emu.Job{Image: emutest.Build(t, counter(*increments)), SPEs: 16}
	var first []byte
	for run := range 100 {
		runtime.GOMAXPROCS(1 + run%2)
		r := emutest.Execute(t, emu.Config{Model: emu.QS20}, job)
		report := testenv.Must(json.Marshal(r.Result))
		if run == 0 {
			first = report
		}
		if r.Word(0) != uint32(16**increments) || !bytes.Equal(report, first) {
			t.Fatalf("run %d counts to %d, and reports:\n%s\nThe first was:\n%s", run, r.Word(0), report, first)
		}
	}
}

// These keep an SPE busy for ever.
var busy = []struct{ name, source string }{
	{"compute", `
	ila	$10, buf
	hbrr	2f, 1f
1:	.rept	8
	lqd	$11, 0($10)
	a	$11, $11, $10
	shufb	$12, $11, $10, $10
	stqd	$12, 16($10)
	.endr
2:	br	1b`},
	{"stream", `
	rotqbyi	$3, $3, 4
	shli	$3, $3, 19
	ea_add	$6, $4, $3
1:	lr	$4, $6
	lr	$5, $6
	ilhu	$13, 1
	stream_begin $10, $11, $12, $13, buf, 4096, $4, $5
	lr	$14, $11
	hbrr	3f, 2f
2:	ai	$14, $14, -16
	lqx	$15, $10, $14
	.rept	6		# enough work that memory keeps up with eight
	fa	$15, $15, $15
	.endr
	stqx	$15, $10, $14
3:	brnz	$14, 2b
	stream_end
	br	1b`},
}

// BenchmarkEightSPEs runs one busy SPE and then eight for the same simulated
// time. It reports the ratio of their host times, and the host memory for each SPE.
func BenchmarkEightSPEs(b *testing.B) {
	for _, kernel := range busy {
		b.Run(kernel.name, func(b *testing.B) {
			image := emutest.Build(b, kernel.source)
			best := map[int]time.Duration{1: time.Hour, 8: time.Hour}
			allocated := map[int]uint64{}
			for b.Loop() {
				for _, spes := range []int{1, 8} {
					var before, after runtime.MemStats
					runtime.ReadMemStats(&before)
					start := time.Now()
					runs := 8 / spes // samples of like length suffer alike on a busy host
					for range runs {
						r := emutest.Execute(b, emu.Config{Model: emu.QS20, MaxCycles: 5_000_000}, emu.Job{Image: image, SPEs: spes})
						testenv.Expect(b, "status", r.Status, emu.StatusCycleLimit)
					}
					best[spes] = min(best[spes], time.Since(start)/time.Duration(runs))
					runtime.ReadMemStats(&after)
					allocated[spes] = after.TotalAlloc - before.TotalAlloc
				}
			}
			b.ReportMetric(float64(best[8])/float64(best[1]), "8-SPEs/1-SPE")
			b.ReportMetric(float64(allocated[8])/8/1e6, "MB/SPE")
		})
	}
}
