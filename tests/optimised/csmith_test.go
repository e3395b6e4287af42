package optimised

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/internal/testenv"
)

var (
	csmithCount = flag.Int("csmith", 6, "how many of Csmith's programs to run")
	firstSeed   = flag.Int("seed", 1, "the seed of the first random program")
	keep        = flag.String("keep", "", "a `folder` in which Csmith's programs and their right outputs stay for the next run")
	levels      = flag.String("levels", "03", "the characters after -O for Csmith's programs")
)

const csmithHeaders = "/usr/include/csmith"

// The limits keep a program within local store and quick to compile. Every kind of statement and type is left on.
var csmithOptions = []string{"--concise", "--no-argc", "--max-funcs", "4", "--max-block-depth", "4", "--max-array-dim", "2", "--max-array-len-per-dim", "6"}

// TestCsmith compares checksums with those from GCC for 32-bit PowerPC, whose types, unions and bit-fields are laid out as the SPU's.
func TestCsmith(t *testing.T) {
	testenv.File(t, csmithHeaders, "install libcsmith-dev")
	folder := *keep
	if folder == "" {
		folder = t.TempDir()
	}
	for seed, done := *firstSeed, 0; done < *csmithCount; seed++ {
		name := filepath.Join(folder, strconv.Itoa(seed))
		want, err := os.ReadFile(name + ".out")
		if errors.Is(err, os.ErrNotExist) {
			want = generate(t, seed, name)
		}
		if len(want) == 0 { // Csmith does not promise that a program ends
			continue
		}
		file := spukit.File{Name: name + ".c", Data: testenv.Must(os.ReadFile(name + ".c"))}
		for _, level := range *levels {
			options := spukit.Options{CFlags: []string{"-w", "-g0", fmt.Sprintf("-O%c", level)}, IncludeDirs: []string{csmithHeaders}}
			if _, got, err := run(t.Context(), options, false, file); err != nil || got != string(want) {
				t.Errorf("seed %d at -O%c: got %q, want %q; %v", seed, level, got, want, err)
			}
		}
		if done++; done%100 == 0 {
			t.Logf("%d programs, up to seed %d", done, seed)
		}
	}
}

var (
	addressOfMember = regexp.MustCompile(`&[glp]_\d+(\[[^]]*\])*\.f`)
	packing         = regexp.MustCompile(`#pragma pack.*\n`)
)

// generate writes a program and what it prints, which is nothing if it does not end in a second.
func generate(t *testing.T, seed int, name string) []byte {
	folder := t.TempDir()
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "platform.info"), []byte("integer size = 4\npointer size = 4\n"), 0o666))
	csmith := exec.Command(testenv.Tool(t, "csmith"), append([]string{"--seed", strconv.Itoa(seed)}, csmithOptions...)...)
	csmith.Dir = folder
	source := testenv.Must(csmith.Output())
	if addressOfMember.Match(source) { // C leaves a pointer that is not aligned undefined, and the SPU does not forgive it
		source = packing.ReplaceAll(source, nil)
	}
	testenv.Check(t, os.WriteFile(name+".c", source, 0o666))
	program := filepath.Join(folder, "program")
	testenv.Check(t, exec.Command(testenv.Tool(t, "powerpc-linux-gnu-gcc"), "-w", "-I", csmithHeaders, name+".c", "-o", program).Run())
	native := exec.Command("sh", "-c", `ulimit -c 0 && ulimit -t 1 && exec "$@"`, "sh", testenv.Tool(t, "qemu-ppc"), "-L", "/usr/powerpc-linux-gnu", program)
	printed, err := native.Output()
	if err != nil && testenv.CPUTime(native.ProcessState) < time.Second/2 {
		t.Fatalf("seed %d: %v", seed, err)
	}
	testenv.Check(t, os.WriteFile(name+".out", printed, 0o666))
	return printed
}
