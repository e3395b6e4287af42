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

var modes = []struct {
	name  string
	tries int
	flags []string
}{
	{"jit/timed", 5, []string{"--engine=jit"}},
	{"jit/fast", 5, []string{"--engine=jit", "--fast"}},
	{"avx2/timed", 5, []string{"--engine=jit", "--jit-avx2"}},
	{"interp/timed", 1, []string{"--engine=interp"}},
	{"interp/fast", 1, []string{"--engine=interp", "--fast"}},
}

// BenchmarkAgainstNative reports, for each way to run, the processor time of the whole spu-run
// process over that of the workload's C source built for the host. Run it with -benchtime=1x.
func BenchmarkAgainstNative(b *testing.B) {
	dir := testenv.Commands(b, "spu-run", "spu-cc")
	b.Run("gcc", func(b *testing.B) {
		sources := map[string]string{}
		for _, w := range workloads {
			sources[w.name] = filepath.Join("testdata", w.name+".s")
		}
		compare(b, dir, sources)
	})
	b.Run("scalar", func(b *testing.B) {
		objects := map[string]string{}
		for name := range scalars {
			objects[name] = filepath.Join(dir, name+".o")
			output(b, filepath.Join(dir, "spu-cc"), "-O2", "-c", filepath.Join("testdata", name+".c"), "-o", objects[name])
		}
		compare(b, dir, objects)
	})
}

// compare is given the SPU's code for each workload.
func compare(b *testing.B, dir string, codes map[string]string) {
	sums := map[string]string{}
	for name := range codes {
		output(b, testenv.Tool(b, "gcc"), "-O3", "-march=native", "-mprefer-vector-width=128", filepath.Join("testdata", name+".c"), "-lm", "-o", filepath.Join(dir, name))
		sums[name] = output(b, filepath.Join(dir, name))
	}
	for _, mode := range modes {
		b.Run(mode.name, func(b *testing.B) {
			for b.Loop() {
				product := 1.0
				for name, code := range codes {
					native := leastSeconds(b, 5, sums[name], filepath.Join(dir, name))
					args := slices.Concat(mode.flags, []string{"testdata/start.s", code, "--print=$3:x32:1"})
					ratio := leastSeconds(b, mode.tries, "$3 = "+sums[name], filepath.Join(dir, "spu-run"), args...) / native
					b.ReportMetric(ratio, "x-"+name)
					product *= ratio
				}
				b.ReportMetric(math.Pow(product, 1/float64(len(codes))), "geomean")
			}
		})
	}
}

// BenchmarkARM64 reports how many times as fast as the interpreter the JIT is, when qemu-user runs both.
func BenchmarkARM64(b *testing.B) {
	qemu := testenv.Tool(b, "qemu-aarch64")
	b.Setenv("GOARCH", "arm64")
	program := filepath.Join(testenv.Commands(b, "spu-run"), "spu-run")
	for b.Loop() {
		product := 1.0
		for _, w := range workloads {
			seconds := func(engine string) float64 {
				return leastSeconds(b, 1, fmt.Sprintf("$3 = %08x\n", w.checksum), qemu, program, "--engine="+engine, "testdata/start.s", filepath.Join("testdata", w.name+".s"), "--print=$3:x32:1")
			}
			ratio := seconds("interp") / seconds("jit")
			b.ReportMetric(ratio, "x-"+w.name)
			product *= ratio
		}
		b.ReportMetric(math.Pow(product, 1/float64(len(workloads))), "geomean")
	}
}

func output(b *testing.B, program string, args ...string) string {
	b.Helper()
	text, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", program, err, text)
	}
	return string(text)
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
