// Package views times spu-run's views.
package views

import (
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/internal/testenv"
)

// BenchmarkViews reports the processor time of spu-run with --stats, --explain, --profile and --html
// over that of its plain timed run, both interpreted, for the first 100 million cycles of each
// workload. The two take turns, and the least time of each counts.
func BenchmarkViews(b *testing.B) {
	dir := testenv.Commands(b, "spu-run")
	views := []string{"--stats", "--explain", "--profile", filepath.Join(dir, "profile"), "--html", filepath.Join(dir, "page")}
	for _, name := range []string{"sort", "chacha", "sgemm", "transpose", "stencil"} {
		b.Run(name, func(b *testing.B) {
			run := func(flags []string) time.Duration {
				c := exec.Command(filepath.Join(dir, "spu-run"), slices.Concat(flags, []string{"--engine=interp", "--max-cycles=100000000", "start.s", name + ".s"})...)
				c.Dir = testenv.Root(b, "tests/workloads/testdata")
				if output, err := c.CombinedOutput(); c.ProcessState.ExitCode() != emu.StatusCycleLimit {
					b.Fatalf("%v\n%s", err, output)
				}
				return c.ProcessState.UserTime() + c.ProcessState.SystemTime()
			}
			plain, viewed := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
			for b.Loop() {
				plain, viewed = min(plain, run(nil)), min(viewed, run(views))
			}
			b.ReportMetric(viewed.Seconds()/plain.Seconds(), "x-plain")
		})
	}
}
