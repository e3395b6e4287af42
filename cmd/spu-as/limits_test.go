//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

// TestLimits runs spu-as with 1 GiB of memory. The cap on CPU time is loose: it only turns a hang into a failure.
func TestLimits(t *testing.T) {
	program := filepath.Join(testenv.Commands(t, "spu-as"), "spu-as")
	endless := func(body string) string { return ".rept 10000\n.rept 10000\n" + body + "\n.endr\n.endr\n" }
	for _, c := range []struct{ name, source, limit string }{
		{"endless repeat", ".rept 1<<62\nnop\n.endr", "8 million"},
		{"nested repeats", endless("nop"), "8 million"},
		{"forward references", endless(".long x, y, x-y"), "a few million"},
		{"warnings", endless(".byte 999"), "a few million"},
		{"recursive macro", ".macro m\nm\n.endm\nm", "1000"},
		{"doubling argument", ".macro m a\nm \\a\\a\n.endm\nm x", "256 MiB"},
		{"recursive .include", `.include "t.S"`, "1000"},
		{"recursive #include", "#include \"t.S\"\n#include \"t.S\"", "1000"},
		{"doubling C macro", "#define D(a) a a\n" + strings.Repeat("D(", 40) + "x" + strings.Repeat(")", 40), "2 million"},
		{"space", ".space 1<<40", "256 MiB"},
		{"late space", ".space n\nn = 1<<40", "256 MiB"},
		{"two sections", ".section .bss\n.space 200<<20\n.data\n.space 200<<20", "256 MiB"},
		{"fill", ".fill 1<<60, 8, 1", "256 MiB"},
		{"org", ".org 1<<31", "256 MiB"},
		{"alignment", ".byte 1\n.align 31", "256 MiB"},
		{"parentheses", ".long " + strings.Repeat("(", 1e5), "1000"},
		{"signs", ".long " + strings.Repeat("-", 1e5) + "1", "1000"},
		{"conditionals", strings.Repeat(".if 1\n", 1001), "1000"},
		{"long statement", ".long " + strings.Repeat("1+", 1e6), "262144"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range map[string]string{"t.S": c.source, "t.o": "old"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			command := exec.Command(testenv.Tool(t, "sh"), "-c", `ulimit -d 1048576 && ulimit -t 30 && exec "$0" -g t.S -o t.o`, program)
			command.Dir = dir
			output, _ := command.CombinedOutput()
			if want := `(?m)^t\.S:\d+:\d+: error: .*limit of ` + c.limit; command.ProcessState.ExitCode() != 1 || !regexp.MustCompile(want).Match(output) {
				t.Errorf("%v, with:\n%.500s", command.ProcessState, output)
			}
			if old, _ := os.ReadFile(filepath.Join(dir, "t.o")); string(old) != "old" {
				t.Error("the old output is damaged")
			}
		})
	}
}
