package sched

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/spukit/spukit/asm/sched"
	"github.com/spukit/spukit/internal/testenv"
)

func TestGNUAssemblesTheOutput(t *testing.T) {
	as, dir := testenv.GNU(t, "as"), t.TempDir()
	for _, path := range append(glob(t, "tests/sched/testdata/*.s"), glob(t, "tests/workloads/testdata/*.s")...) {
		out := filepath.Join(dir, filepath.Base(path))
		if err := os.WriteFile(out, schedule(t, path, read(t, path), sched.Options{NoAlias: true}).Source, 0o666); err != nil {
			t.Fatal(err)
		}
		command := exec.Command(as, "-I", filepath.Dir(path), "-I", testenv.Root(t, "kernels/lib"), "-o", out+".o", out)
		if messages, err := command.CombinedOutput(); err != nil || len(messages) > 0 {
			t.Errorf("%s: %v\n%s", path, err, messages)
		}
	}
}
