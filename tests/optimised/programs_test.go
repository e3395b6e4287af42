package optimised

import (
	"flag"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/internal/testenv"
)

var gcc = flag.String("gcc", "", "compare cycles, sizes and calls with those of this `spu-gcc`")

func programs() []string { return testenv.Must(filepath.Glob("programs/*.c")) }

// cycles fails unless a program finds its own checksum right.
func cycles(t *testing.T, file spukit.File, flags ...string) float64 {
	t.Helper()
	result, _, err := run(t.Context(), spukit.Options{CFlags: flags}, true, file)
	testenv.Check(t, err)
	if result.Status != 0 {
		t.Errorf("%s gives the wrong checksum with %v", file.Name, flags)
	}
	return float64(result.Cycles)
}

func TestPrograms(t *testing.T) {
	for _, name := range programs() {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			file := spukit.File{Name: name, Data: testenv.Must(os.ReadFile(name))}
			cycles(t, file, "-Os")
			if plain, fast := cycles(t, file, "-O1"), cycles(t, file, "-O3"); fast > plain {
				t.Errorf("-O3 takes %.0f cycles, and -O1 only %.0f", fast, plain)
			}
		})
	}
}

// withGCC returns the assembly that GCC makes of a file.
func withGCC(path, level string) spukit.File {
	text := testenv.Must(exec.Command(*gcc, "-std=gnu99", level, "-S", "-o", "-", path).Output())
	return spukit.File{Name: strings.TrimSuffix(path, ".c") + ".s", Data: text}
}

func TestAgainstGCC(t *testing.T) {
	if *gcc == "" {
		t.Skip("-gcc names no compiler")
	}
	var logarithms [3]float64
	count := 0.0
	for _, name := range programs() {
		t.Run(filepath.Base(name), func(t *testing.T) {
			ours := spukit.File{Name: name, Data: testenv.Must(os.ReadFile(name))}
			fast, reference := cycles(t, ours, "-O3"), cycles(t, withGCC(name, "-O3"))
			ratios := [...]float64{fast / reference, cycles(t, ours, "-O2") / cycles(t, withGCC(name, "-O2")), codeSize(t, ours) / codeSize(t, withGCC(name, "-Os"))}
			t.Logf("%8.0f cycles at -O3 against %8.0f: %.2f; at -O2 %.2f; size at -Os %.2f", fast, reference, ratios[0], ratios[1], ratios[2])
			for n, ratio := range ratios {
				logarithms[n] += math.Log(ratio)
			}
			count++
		})
	}
	mean := func(n int) float64 { return math.Exp(logarithms[n] / count) }
	t.Logf("geometric means: -O3 %.2f, -O2 %.2f, size at -Os %.2f", mean(0), mean(1), mean(2))
}

// codeSize returns the bytes of a program's code and constants, with what it takes from the library.
func codeSize(t *testing.T, file spukit.File) (size float64) {
	image, _, err := spukit.Build([]spukit.File{file}, spukit.Options{CFlags: []string{"-Os"}, Call: "main", Cache: library})
	testenv.Check(t, err)
	for _, section := range image.Sections {
		if section.Name == ".text" || section.Name == ".rodata" {
			size += float64(section.Size())
		}
	}
	return size
}
