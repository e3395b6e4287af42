package jit

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

var programs = flag.String("programs", "20", "how many random programs to run on each other host")

// The tests of the JIT that other hosts repeat. The rest spend their time on what every host shares.
var (
	comparisons = []string{"TestVectors", "TestExtremeFloats", "TestRoundingUpToTheSmallestNormalUnderflows", "TestNearTies", "TestChains", "TestCorners", "TestRegularShuffles", "TestRandomPrograms"}
	natively    = append([]string{"TestLoopsStayTranslated", "TestTheDumpListsBothCodes", "TestAnEndlessLoopYields"}, comparisons...)
)

func TestARM64(t *testing.T) {
	qemu := testenv.Tool(t, "qemu-aarch64")
	t.Parallel()
	compare(t, exec.CommandContext(t.Context(), qemu, buildTests(t, "linux", "arm64")), natively...)
}

func TestWindows(t *testing.T) {
	wine, server, linker := testenv.Tool(t, "wine"), testenv.Tool(t, "wineserver"), testenv.Tool(t, "ld")
	if runtime.GOARCH != "amd64" {
		t.Skip("Wine runs programs for x86-64 only on x86-64")
	}
	t.Parallel()
	// Setting up a prefix takes Wine longer than the tests, so it is kept.
	prefix := filepath.Join(testenv.Must(os.UserCacheDir()), "spukit-ci", "wine")
	system := filepath.Join(prefix, "drive_c", "windows", "system32")
	testenv.Check(t, os.MkdirAll(system, 0o777))
	link := exec.Command(linker, "-m", "i386pep", "--shared", "-e", "0", "testdata/bcryptprimitives.def", "-o", filepath.Join(system, "bcryptprimitives.dll"))
	if output, err := link.CombinedOutput(); err != nil {
		testenv.Missing(t, "needs an ld that can link for Windows: %v\n%s", err, output)
	}
	env := append(os.Environ(), "WINEPREFIX="+prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=")
	t.Cleanup(func() {
		wait := exec.Command(server, "--wait")
		wait.Env = env
		testenv.Check(t, wait.Run())
	})
	run := exec.CommandContext(t.Context(), wine, buildTests(t, "windows", "amd64"))
	run.Env = env
	compare(t, run, append([]string{"TestCodeIsNotWritable"}, natively...)...)
}

func TestWebAssembly(t *testing.T) {
	node := testenv.Tool(t, "node")
	t.Parallel()
	root := strings.TrimSpace(string(testenv.Must(exec.Command("go", "env", "GOROOT").Output())))
	run := exec.CommandContext(t.Context(), node, "--require", testenv.Root(t, "tests/jit/testdata/share-memory.cjs"),
		filepath.Join(root, "lib", "wasm", "wasm_exec_node.js"), buildTests(t, "js", "wasm"))
	run.Env = []string{} // Go's starter has little room for it
	compare(t, run, comparisons...)
}

func buildTests(t *testing.T, system, architecture string) string {
	t.Helper()
	testenv.Shared(t, "vectors")
	program := filepath.Join(t.TempDir(), "jit.exe")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-trimpath", "-vet=off", "-tags=spukit_nocc", "-gcflags=all=-dwarf=false", "-ldflags=-w", "-o", program, "./emu/internal/jit")
	build.Dir, build.Env = testenv.Root(t, ""), append(os.Environ(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", build.Args, err, output)
	}
	return program
}

// compare runs some of the JIT's tests. Each must pass, since it would skip if there were no JIT.
func compare(t *testing.T, run *exec.Cmd, tests ...string) {
	t.Helper()
	run.Dir = testenv.Root(t, "emu/internal/jit")
	run.Args = append(run.Args, "-test.v", "-test.run="+strings.Join(tests, "|"), "-programs="+*programs)
	output, err := run.CombinedOutput()
	for _, name := range tests {
		if err != nil || !strings.Contains(string(output), "--- PASS: "+name+" ") || strings.Contains(string(output), "--- SKIP") {
			t.Fatalf("%s did not pass: %v\n%s", name, err, output)
		}
	}
}
