// Package views times spu-run's views.
package views

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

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
			run := func(flags []string) *os.ProcessState {
				c := exec.Command(filepath.Join(dir, "spu-run"), slices.Concat(flags, []string{"--engine=interp", "--max-cycles=100000000", "start.s", name + ".s"})...)
				c.Dir = testenv.Root(b, "tests/workloads/testdata")
				if output, err := c.CombinedOutput(); c.ProcessState.ExitCode() != emu.StatusCycleLimit {
					b.Fatalf("%v\n%s", err, output)
				}
				return c.ProcessState
			}
			var plain, viewed testenv.Cost
			for b.Loop() {
				plain.Add(run(nil))
				viewed.Add(run(views))
			}
			b.ReportMetric(viewed.LeastSeconds()/plain.LeastSeconds(), "x-plain")
		})
	}
}
