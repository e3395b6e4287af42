// Package workloads runs five programs that GCC compiled for the SPU, and times the engines on them.
package workloads

import (
	"os"
	"testing"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/emu"
)

// A workload's checksum is what its C source prints when built for the host.
type workload struct {
	name         string
	checksum     uint32
	instructions uint64
}

var workloads = []workload{
	{"sort", 0x7feecad1, 500_085_381},
	{"chacha", 0x423968f1, 634_801_451},
	{"sgemm", 0xfc8bb18e, 864_282_105},
	{"transpose", 0x2034a339, 449_035_782},
	{"stencil", 0x1b1f5525, 409_700_168},
}

func TestWorkloads(t *testing.T) {
	for _, w := range workloads {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			result := execute(t, w, emu.Config{Fast: true})
			spe := result.SPEs[0]
			if got := spe.Registers[3].Preferred(); got != w.checksum || spe.Instructions != w.instructions {
				t.Errorf("checksum %08x after %d instructions, want %08x after %d", got, spe.Instructions, w.checksum, w.instructions)
			}
			if result.Error != nil || len(result.Warnings) > 0 {
				t.Errorf("a correct program raises %v, %v", result.Error, result.Warnings)
			}
		})
	}
}

// Strict checks follow every instruction, so they get only the start of each program.
func TestWorkloadsAreCleanUnderStrict(t *testing.T) {
	for _, w := range workloads {
		result := execute(t, w, emu.Config{Checks: emu.Strict, MaxCycles: 3_000_000})
		if result.Status != emu.StatusCycleLimit {
			t.Errorf("%s: %v", w.name, result.Error)
		}
	}
}

func execute(t *testing.T, w workload, config emu.Config) *emu.Result {
	t.Helper()
	image, err := spukit.BuildFS(os.DirFS("testdata"), spukit.Options{}, "start.s", w.name+".s")
	if err != nil {
		t.Fatal(err)
	}
	m, err := emu.New(config)
	if err != nil {
		t.Fatal(err)
	}
	result, err := m.Execute(t.Context(), emu.Job{Image: image})
	if result == nil {
		t.Fatal(err)
	}
	return result
}
