// Package studytest has the tests that every case study needs.
//
// It is no API: any release may change it.
package studytest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/internal/diag"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/kernels/frame/report"
	"github.com/spukit/spukit/kernels/frame/study"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// library spares each test the compiling of the C library's members.
var library = spukit.MemoryCache()

// mostCycles keeps a broken kernel from spinning for ever.
const mostCycles = 2_000_000_000

// jitterSeeds is how many ways the order of transfers is varied for each stage.
const jitterSeeds = 10

// Run measures one run under the strict checks. It fails the test if the answer is
// wrong, and skips it if the stage cannot run here. The default size is the small one.
func Run(t testing.TB, s *study.Study, p study.Params) study.Result {
	t.Helper()
	return measure(t, s, p, emu.Config{Checks: emu.Strict})
}

func measure(t testing.TB, s *study.Study, p study.Params, config emu.Config) study.Result {
	t.Helper()
	stage, err := s.Stage(p.Stage)
	if err != nil {
		t.Fatal(err)
	}
	if p.Size == 0 {
		p.Size = stage.Sizes.Small
	}
	config.MaxCycles = mostCycles
	result, err := s.Measure(t.Context(), p, study.Settings{Config: config, Cache: library})
	if err != nil {
		t.Fatalf("%v:\n%v", p, describe(err))
	}
	if result.Skipped != "" {
		testenv.Missing(t, "stage %s was %s", result.Stage, result.Skipped)
	}
	return result
}

// describe returns an error with the source lines and notes that the commands would print.
func describe(err error) string {
	list, _ := errors.AsType[diag.List](err)
	if one, ok := errors.AsType[*emu.Error](err); ok {
		list = diag.List{one.Diagnostic}
	} else if one, ok := errors.AsType[diag.Diagnostic](err); ok && list == nil {
		list = diag.List{one}
	}
	if list == nil {
		return err.Error()
	}
	var lines []string
	for _, d := range list {
		lines = append(lines, d.Text(false))
	}
	return strings.Join(lines, "\n")
}

// Stages does Run for every stage on each case, and holds the cycles and a digest of the
// answer to testdata/STAGE.golden, which go test -update rewrites. One case is also run under jitter.
//
// A stage in C is only held to the reference, since its cycles follow the compiler. The report has them.
// Experiments run only in the cases that name them.
//
// A case that names a stage is for that stage alone. Otherwise its SPEs are brought within the stage's range.
func Stages(t *testing.T, s *study.Study, cases ...study.Params) {
	for _, stage := range s.All() {
		if stage.Ladder == study.Experiments && !slices.ContainsFunc(cases, func(p study.Params) bool { return p.Stage == stage.Name }) {
			continue
		}
		t.Run(stage.Name, func(t *testing.T) {
			t.Parallel()
			var text strings.Builder
			var busiest study.Params // the first case with the most SPEs
			for _, p := range cases {
				if p.Stage != stage.Name && (p.Stage != "" || stage.Ladder == study.Experiments) {
					continue
				}
				if p.Stage == "" && p.SPEs != 0 {
					p.SPEs = min(max(p.SPEs, stage.SPEs.Min), stage.SPEs.Max)
				}
				p.Stage = stage.Name
				r := Run(t, s, p)
				if busiest.Stage == "" || r.SPEs > busiest.SPEs {
					busiest, busiest.SPEs = p, r.SPEs
				}
				t.Logf("%v: error %.3g of %.3g", r.Params, r.Error, stage.Tolerance)
				fmt.Fprintf(&text, "%v: %d cycles, answer %s\n", r.Params, r.Cycles, r.Digest)
			}
			if text.Len() == 0 {
				t.Fatal("no case is for this stage")
			}
			jitter := func(seeds uint64) {
				for seed := range testenv.Quota(seeds) {
					measure(t, s, busiest, emu.Config{Jitter: seed + 1})
				}
			}
			if filepath.Ext(stage.Source) == ".c" {
				if !stage.OnPPE {
					jitter(1) // each run compiles it again
				}
				return
			}
			jitter(jitterSeeds)
			Golden(t, filepath.Join("testdata", stage.Name+".golden"), text.String())
		})
	}
}

// Golden holds some text to a file, or writes it there under -update.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if *update {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(got), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; go test -update writes it", err)
	}
	if got != string(want) && got != string(bytes.ReplaceAll(want, []byte("\r\n"), []byte("\n"))) {
		t.Errorf("%s\nIf the change is meant, go test -update accepts it.", diff.Diff(path, want, "this run", []byte(got)))
	}
}

// Published makes the study's part of the report at the small sizes, charts and all.
func Published(t *testing.T, s *study.Study) study.Comparison {
	t.Helper()
	if _, err := fs.Stat(spukit.Kernels(), s.Name+"/README.md"); err != nil {
		t.Error(err)
	}
	config := emu.Config{MaxCycles: 5 * mostCycles} // these runs are not interpreted, and some sleep through long launches
	r, err := report.New(t.Context(), []*study.Study{s}, true, study.Settings{Config: config, Cache: library}, nil)
	if err != nil {
		t.Fatal(describe(err))
	}
	files, err := r.Files()
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range files {
		if strings.HasSuffix(name, ".md") && regexp.MustCompile(`NaN|[+-]Inf|%!`).Match(data) {
			t.Errorf("the page has a number that went wrong:\n%s", data)
		}
	}
	return r.Studies[0]
}

// Quoted fails a test unless the study's README has some words, which hold figures from a run.
func Quoted(t *testing.T, s *study.Study, format string, figures ...any) {
	t.Helper()
	readme, err := fs.ReadFile(spukit.Kernels(), s.Name+"/README.md")
	testenv.Check(t, err)
	if want := fmt.Sprintf(format, figures...); !strings.Contains(strings.Join(strings.Fields(string(readme)), " "), want) {
		t.Errorf("the README of %s should say %q", s.Name, want)
	}
}
