package catalog_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/kernels/frame/catalog"
	"github.com/spukit/spukit/kernels/frame/study"
	"github.com/spukit/spukit/tests/mutate"
)

// survivors are the waits whose removal no check names, and why.
var survivors = map[string]string{
	"bandwidth/waiting.s dma_wait 1":   "the stage waits only to show what that costs; the loop around it has the wait that is needed",
	"stride/waiting.s dma_wait 1":      "the same",
	"matmul/driver.s dma_wait_all 1":   "the same, for the stage that does not overlap its transfers",
	"tsp/tsp.inc dma_wait 1":           "the driver waits for the same tag before the towns are used",
	"tsp/network.s dma_wait 1":         "the same",
	"models/acceleration.s dma_wait 1": "the sum that comes back round the ring shows that the word was sent, and main waits before it ends",
	"models/acceleration.s rdch 1":     "the mailbox brings a number and guards no memory: the answer is wrong, with no race",
	"models/acceleration.s rdch 2":     "the same",
	"models/shared.s cond_wait 1":      "the SPE then polls for ever with the lock held, which only the limit on cycles ends",
	"models/shared.s cond_wait 2":      "the same",
	"lib/stream.inc dma_wait 2":        "no study uses stencil_begin",
	"lib/stream.inc dma_wait 3":        "no study uses stencil_end",
	"lib/dma.inc rdch 2":               "no study uses dma_wait_any",
	"lib/dma.inc MFC_PUTF_CMD 1":       "no study uses dma_putf",
}

// An overlay is the kernels with one file replaced. It notes which files are asked for.
type overlay struct {
	name   string
	text   []byte
	opened map[string]bool
}

// libraryName returns the name of the runtime's file that a study would find in its own folder first.
func libraryName(name string) string {
	if _, err := fs.Stat(spukit.Kernels(), name); err != nil {
		return "lib/" + path.Base(name)
	}
	return name
}

func (o *overlay) Open(name string) (fs.File, error) {
	if o.opened[libraryName(name)] = true; libraryName(name) == o.name {
		return fstest.MapFS{name: {Data: o.text}}.Open(name)
	}
	return spukit.Kernels().Open(name)
}

type stageRun struct {
	study  *study.Study
	params study.Params
	cycles uint64
}

// verdict returns the ID of the first warning or fault of a run, or "".
func (r stageRun) verdict(ctx context.Context, files *overlay) (id string, result study.Result, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	config := emu.Config{MaxCycles: 4 * r.cycles, OnWarning: func(d emu.Diagnostic) {
		if id == "" {
			id = d.ID
		}
		cancel()
	}}
	result, err = r.study.Measure(ctx, r.params, study.Settings{Kernels: files, Config: config})
	if fault, ok := errors.AsType[*emu.Error](err); ok && id == "" && fault.Reason != emu.CycleLimit {
		id = fault.ID
	}
	return id, result, err
}

// usersOfFiles returns the runs that read each file, the shortest first.
func usersOfFiles(t *testing.T) map[string][]stageRun {
	users := map[string][]stageRun{}
	for _, s := range catalog.All() {
		for _, stage := range s.Stages {
			stage = testenv.Must(s.Stage(stage.Name))
			r, files := stageRun{study: s, params: study.Params{Stage: stage.Name, Size: stage.Sizes.Small}}, &overlay{opened: map[string]bool{}}
			id, result, err := r.verdict(t.Context(), files)
			if id != "" || err != nil {
				t.Fatalf("%s %s: %s %v", s.Name, stage.Name, id, err)
			}
			if r.cycles = result.Cycles + 1e6; result.Skipped == "" {
				for name := range files.opened {
					users[name] = append(users[name], r)
				}
			}
		}
	}
	for _, runs := range users {
		slices.SortStableFunc(runs, func(a, b stageRun) int { return int(a.cycles) - int(b.cycles) })
	}
	return users
}

func atDefaultSize(runs []stageRun) (larger []stageRun) {
	for _, r := range runs {
		r.params.Size, r.cycles = 0, 100*r.cycles
		larger = append(larger, r)
	}
	return larger
}

func TestEachMissingWaitIsNamed(t *testing.T) {
	var lock sync.Mutex
	users, named, exists := usersOfFiles(t), map[string]int{}, map[string]bool{}
	t.Run("mutants", func(t *testing.T) {
		for _, name := range slices.Sorted(maps.Keys(users)) {
			text, _ := fs.ReadFile(spukit.Kernels(), name) // a name may only have been tried
			for _, m := range mutate.Waits(name, text) {
				exists[m.Name] = true
				t.Run(m.Name, func(t *testing.T) {
					testenv.Sample(t)
					t.Parallel()
					id, outcome := "", error(nil)
					runs := users[name]
					if survivors[m.Name] == "" {
						runs = slices.Concat(runs, atDefaultSize(runs)) // a small size may never use a buffer twice
					}
					for _, r := range runs {
						var err error
						if id, _, err = r.verdict(t.Context(), &overlay{name, m.Text, map[string]bool{}}); id != "" {
							break
						}
						outcome = errors.Join(outcome, err)
					}
					if reason, known := survivors[m.Name]; known != (id == "") {
						t.Errorf("line %d: named as %q, with the outcome %.200v; the list of survivors has %q", m.Line, id, outcome, reason)
					}
					lock.Lock()
					defer lock.Unlock()
					named[id]++
				})
			}
		}
	})
	for name := range survivors {
		if !exists[name] {
			t.Errorf("%s is no mutant", name)
		}
	}
	t.Logf("%d mutants, by what names them: %v", len(exists), named)
}
