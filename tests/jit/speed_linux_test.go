// Package jit times the JIT against the interpreter.
package jit

import (
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spukit/spukit/internal/testenv"
)

// BenchmarkAgainstInterpreter runs whole spu-run processes, with timing and checks, under each
// engine in turn. It reports the ratio of their least processor times, and the JIT's peak memory.
func BenchmarkAgainstInterpreter(b *testing.B) {
	program := filepath.Join(testenv.Commands(b, "spu-run"), "spu-run")
	const stream, overlays = "testdata/stream.s --buffer=data=1M --defsym=SIZE=0x100000 --defsym=PASSES=1000 ", "testdata/overlays.s testdata/overlays.ld "
	for _, c := range []struct {
		name  string
		tries int
		args  string
	}{
		{"stream/integers", 1, stream + "--defsym=FLOATS=0 --defsym=UNROLL=1"},
		{"stream/floats", 1, stream + "--defsym=FLOATS=1 --defsym=UNROLL=1"},
		{"stream/integers-unrolled", 1, stream + "--defsym=FLOATS=0 --defsym=UNROLL=4"},
		{"stream/floats-unrolled", 1, stream + "--defsym=FLOATS=1 --defsym=UNROLL=4"},
		{"hello", 20, "../../kernels/hello.s"},
		{"overlays/one-trip", 2, overlays + "--defsym=ROUNDS=20000 --defsym=TRIPS=1"},
		{"overlays/ten-trips", 2, overlays + "--defsym=ROUNDS=10000 --defsym=TRIPS=10"},
	} {
		b.Run(c.name, func(b *testing.B) {
			least := map[string]time.Duration{"interp": math.MaxInt64, "jit": math.MaxInt64}
			var peak int64
			for b.Loop() {
				for range c.tries {
					for engine := range least {
						run := exec.Command(program, strings.Fields(c.args+" --engine="+engine)...)
						if output, err := run.CombinedOutput(); err != nil {
							b.Fatalf("%v: %v\n%s", run.Args, err, output)
						}
						least[engine] = min(least[engine], run.ProcessState.UserTime()+run.ProcessState.SystemTime())
						if usage, ok := run.ProcessState.SysUsage().(*syscall.Rusage); ok && engine == "jit" {
							peak = max(peak, int64(usage.Maxrss)) //nolint:unconvert // it has 32 bits on some hosts
						}
					}
				}
			}
			b.ReportMetric(least["interp"].Seconds()/least["jit"].Seconds(), "interp/jit")
			b.ReportMetric(float64(peak)/1024, "peak-MiB")
		})
	}
}
