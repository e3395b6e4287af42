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
	file := testenv.Must(os.Create(filepath.Join(dir, name)))
	defer file.Close()
	text := bufio.NewWriter(file)
	generate(text, lines)
	if err := text.Flush(); err != nil {
		b.Fatal(err)
	}
}

func measure(b *testing.B, c *testenv.Cost, dir, program, source string) {
	b.Helper()
	command := exec.Command(program, source, "-o", "out.o")
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%.1000s", program, err, output)
	}
	c.Add(command.ProcessState)
}

// BenchmarkAgainstGNU gives spu-as's CPU time over GNU's on 200,000 lines. The target is 1.5 at most.
func BenchmarkAgainstGNU(b *testing.B) {
	gnuAs, ourAs := testenv.GNU(b, "as"), filepath.Join(testenv.Commands(b, "spu-as"), "spu-as")
	for name, generate := range map[string]func(io.Writer, int){"compiled": compilerLike, "macros": macroHeavy} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			stream(b, dir, "t.s", generate, 200_000)
			var gnu, ours testenv.Cost
			for b.Loop() {
				measure(b, &gnu, dir, gnuAs, "t.s")
				measure(b, &ours, dir, ourAs, "t.s")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.MedianSeconds()/gnu.MedianSeconds(), "time/GNU")
			b.ReportMetric(1000*ours.MedianSeconds(), "CPU-ms")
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
			var small, large testenv.Cost
			for b.Loop() {
				measure(b, &small, dir, ourAs, c.file)
				measure(b, &large, dir, ourAs, "10"+c.file)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.MedianSeconds()/small.MedianSeconds(), "time-growth")
			b.ReportMetric(large.MedianMiB()/small.MedianMiB(), "memory-growth")
			b.ReportMetric(small.MedianMiB(), "small-MB")
		})
	}
}
