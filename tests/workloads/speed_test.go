package workloads

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

// BenchmarkAgainstNative reports, for each way to run, the processor time of the whole spu-run
// process over that of the workload's C source built for the host. Run it with -benchtime=1x.
func BenchmarkAgainstNative(b *testing.B) {
	dir := testenv.Commands(b, "spu-run")
	for _, w := range workloads {
		compile := exec.Command(testenv.Tool(b, "gcc"), "-O3", "-march=native", "-mprefer-vector-width=128",
			filepath.Join("testdata", w.name+".c"), "-o", filepath.Join(dir, w.name))
		if output, err := compile.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
	}
	for _, mode := range []struct {
		name  string
		tries int
		flags []string
	}{
		{"jit/fast", 5, []string{"--engine=jit", "--fast"}},
		{"jit/timed", 5, []string{"--engine=jit"}},
		{"avx2/fast", 5, []string{"--engine=jit", "--jit-avx2", "--fast"}},
		{"avx2/timed", 5, []string{"--engine=jit", "--jit-avx2"}},
		{"interp/fast", 1, []string{"--engine=interp", "--fast"}},
		{"interp/timed", 1, []string{"--engine=interp"}},
	} {
		b.Run(mode.name, func(b *testing.B) {
			for b.Loop() {
				product := 1.0
				for _, w := range workloads {
					sum := fmt.Sprintf("%08x\n", w.checksum)
					native := leastSeconds(b, 5, sum, filepath.Join(dir, w.name))
					args := slices.Concat(mode.flags, []string{"testdata/start.s", "testdata/" + w.name + ".s", "--print=$3:x32:1"})
					ratio := leastSeconds(b, mode.tries, "$3 = "+sum, filepath.Join(dir, "spu-run"), args...) / native
					b.ReportMetric(ratio, "x-"+w.name)
					product *= ratio
				}
				b.ReportMetric(math.Pow(product, 1/float64(len(workloads))), "geomean")
			}
		})
	}
}

// leastSeconds runs a program several times, and returns the least processor time.
func leastSeconds(b *testing.B, tries int, want, program string, args ...string) float64 {
	b.Helper()
	var cost testenv.Cost
	for range tries {
		run := exec.Command(program, args...)
		if output, err := run.Output(); err != nil || string(output) != want {
			b.Fatalf("%v prints %q, want %q; %v", run.Args, output, want, err)
		}
		cost.Add(run.ProcessState)
	}
	return cost.LeastSeconds()
}
