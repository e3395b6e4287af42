//go:build linux

package gnuas

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

// compilerLike writes functions in the style of a compiler's output, with calls, loops, hints and data.
func compilerLike(text io.Writer, lines int) {
	random := rand.New(rand.NewPCG(1, 2))
	r := func() int { return random.IntN(128) }
	for f := range lines / 50 {
		fmt.Fprintf(text, "\t.text\n\t.align\t3\n\t.global\tf%d\n\t.type\tf%[1]d, @function\nf%[1]d:\n\thbrr\t.Lb%[1]d,.La%[1]d\n.La%[1]d:\n", f)
		for range 4 {
			fmt.Fprintf(text, "\tlqd\t$%d,%d($sp)\n\ta\t$%d,$%d,$%d\n\tfma\t$%d,$%d,$%d,$%d\n", r(), 16*r(), r(), r(), r(), r(), r(), r(), r())
			fmt.Fprintf(text, "\tai\t$%d,$%d,%d\n\tshufb\t$%d,$%d,$%d,$%d\n\trotqbyi\t$%d,$%d,%d\n", r(), r(), r()-64, r(), r(), r(), r(), r(), r(), r()%16)
			fmt.Fprintf(text, "\til\t$%d,%d\t# a constant\n\tstqd\t$%d,%d($%d)\n", r(), r()*r(), r(), -16*r(), r())
		}
		fmt.Fprintf(text, "\tlqr\t$3,.Lc%d\n\tbrsl\t$lr,f%d\n\tila\t$4,.Lc%[1]d+4\n.Lb%[1]d:\n\tbrnz\t$3,.La%[1]d\n\tbi\t$lr\n\t.size\tf%[1]d, .-f%[1]d\n", f, random.IntN(lines/50))
		fmt.Fprintf(text, "\t.data\n.Lc%d:\n\t.long\t%d,%d,f%[1]d\n\t.string\t\"text\"\n", f, r(), r())
	}
}

// macroHeavy writes calls of a macro with a repeat and a conditional, which expand to that many instructions.
func macroHeavy(text io.Writer, lines int) {
	fmt.Fprint(text, ".macro step r, n\n.set i, 0\n.rept 4\nfma $(\\r+i), $(\\r+i), $3, $4\n.set i, i+1\n.endr\n.if \\n&1\nlnop\n.else\nai $\\r, $\\r, \\n\n.endif\n.endm\n")
	for i := range lines / 5 {
		fmt.Fprintf(text, "\tstep %d, %d\n", i%100, i%500)
	}
}

// preprocessed is for spu-as alone: each line calls a C macro.
func preprocessed(text io.Writer, lines int) {
	fmt.Fprint(text, "#define BASE 10\n#define R(n) $(BASE+n)\n#define STEP(a, b) ai R(a), R(b), a\n")
	for i := range lines {
		fmt.Fprintf(text, "\tSTEP(%d, %d)\n", i%100, i%7)
	}
}

// stream writes a source without holding it, since a child's peak memory counts from its parent's.
func stream(b *testing.B, dir, name string, generate func(io.Writer, int), lines int) {
	b.Helper()
	file := must(os.Create(filepath.Join(dir, name)))(b)
	defer file.Close()
	text := bufio.NewWriter(file)
	generate(text, lines)
	if err := text.Flush(); err != nil {
		b.Fatal(err)
	}
}

// A cost is what some runs of a command took.
type cost struct{ seconds, megabytes []float64 }

func (c *cost) measure(b *testing.B, dir, program, source string) {
	b.Helper()
	command := exec.Command(program, source, "-o", "out.o")
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%.1000s", program, err, output)
	}
	state := command.ProcessState
	c.seconds = append(c.seconds, (state.UserTime() + state.SystemTime()).Seconds())
	c.megabytes = append(c.megabytes, float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkAgainstGNU gives spu-as's CPU time over GNU's on 200,000 lines. The target is 1.5 at most.
func BenchmarkAgainstGNU(b *testing.B) {
	gnuAs, ourAs := testenv.GNU(b, "as"), filepath.Join(testenv.Commands(b, "spu-as"), "spu-as")
	for name, generate := range map[string]func(io.Writer, int){"compiled": compilerLike, "macros": macroHeavy} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			stream(b, dir, "t.s", generate, 200_000)
			var gnu, ours cost
			for b.Loop() {
				gnu.measure(b, dir, gnuAs, "t.s")
				ours.measure(b, dir, ourAs, "t.s")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours.seconds)/median(gnu.seconds), "time/GNU")
			b.ReportMetric(1000*median(ours.seconds), "CPU-ms")
		})
	}
}

// BenchmarkScaling gives the cost of ten times the input over that of the input. The target is 12 at most.
func BenchmarkScaling(b *testing.B) {
	ourAs := filepath.Join(testenv.Commands(b, "spu-as"), "spu-as")
	for _, c := range []struct {
		file     string
		generate func(io.Writer, int)
		lines    int
	}{{"compiled.s", compilerLike, 200_000}, {"macros.s", macroHeavy, 200_000}, {"preprocessed.S", preprocessed, 20_000}} {
		b.Run(c.file, func(b *testing.B) {
			dir := b.TempDir()
			stream(b, dir, c.file, c.generate, c.lines)
			stream(b, dir, "10"+c.file, c.generate, 10*c.lines)
			var small, large cost
			for b.Loop() {
				small.measure(b, dir, ourAs, c.file)
				large.measure(b, dir, ourAs, "10"+c.file)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(large.seconds)/median(small.seconds), "time-growth")
			b.ReportMetric(median(large.megabytes)/median(small.megabytes), "memory-growth")
			b.ReportMetric(median(small.megabytes), "small-MB")
		})
	}
}
