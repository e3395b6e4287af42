// Package tests runs the commands as users do.
package tests

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/spukit/spukit/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden files inside the scripts")

// TestScripts runs scripts/AREA/*.txtar with every command on PATH and the kernels folder in $KERNELS.
func TestScripts(t *testing.T) {
	commands := testenv.Commands(t, "...")
	areas, err := os.ReadDir("scripts")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		t.Run(area.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:           filepath.Join("scripts", area.Name()),
				UpdateScripts: *update,
				Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
				Setup: func(env *testscript.Env) error {
					env.Setenv("PATH", commands+string(os.PathListSeparator)+env.Getenv("PATH"))
					env.Setenv("KERNELS", testenv.Root(t, "kernels"))
					return nil
				},
			})
		})
	}
}

// exits is exec for a command that must end with a given status: exits 126 spu-run fault.s
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND [ARGUMENT...]")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
}
