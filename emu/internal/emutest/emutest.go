// Package emutest runs short SPU programs for the emulator's tests.
package emutest

import (
	"os"
	"testing"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link"
	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/internal/testenv"
)

// The source goes between these. The prologue shares its first line.
const (
	prologue = `.include "mutex.inc"; .include "stream.inc"; .comm buf, 0x10000, 128; .text; .global _start; _start:`
	epilogue = "\n.text\nstop 0x2000\n"
)

// Build makes an image that starts at the source's first instruction and exits
// after its last. It has the macros of kernels/lib, and 64 KiB of zeros at buf.
func Build(t testing.TB, source string) *elf.Image {
	t.Helper()
	text := []byte(prologue + source + epilogue)
	object, _, err := asm.Assemble("test.s", text, asm.Options{Library: os.DirFS(testenv.Root(t, "kernels/lib")), LineTable: true})
	if err != nil {
		t.Fatal(err)
	}
	linked, err := link.Link([]link.Input{link.Object(object)}, link.Options{Output: "test"})
	if err != nil {
		t.Fatal(err)
	}
	linked.Image.AttachSource("test.s", text)
	return linked.Image
}

// DataSize is the size of Run.Data.
const DataSize = 4 << 20

// A Run is a job and its outcome.
type Run struct {
	*emu.Result
	Machine *emu.Machine
	Data    *emu.Buffer // at argp
	Err     error
}

// Execute runs a job with a buffer of zeros at argp. Unless the configuration
// has a limit, it gets one, so that a broken test does not spin for ever.
func Execute(t testing.TB, config emu.Config, job emu.Job) Run {
	t.Helper()
	if config.MaxCycles == 0 {
		config.MaxCycles = 500_000_000
	}
	r := Run{Machine: testenv.Must(emu.New(config))}
	r.Data = testenv.Must(r.Machine.Alloc("data", DataSize))
	job.Argp = r.Data.Addr()
	if r.Result, r.Err = r.Machine.Execute(t.Context(), job); r.Result == nil {
		t.Fatal(r.Err)
	}
	return r
}

// Correct runs a program on some SPEs of a blade. It must pass the strict checks.
func Correct(t testing.TB, spes int, source string) Run {
	t.Helper()
	r := Execute(t, emu.Config{Model: emu.QS20, Checks: emu.Strict}, emu.Job{Image: Build(t, source), SPEs: spes})
	if r.Err != nil {
		t.Fatal(r.Err)
	}
	return r
}

// Reg returns the preferred word of a register at the end of the run.
func (r Run) Reg(spe, reg int) uint32 { return r.SPEs[spe].Registers[reg].Preferred() }

// Word returns a word of Data.
func (r Run) Word(offset int64) uint32 {
	var word uint32
	err := r.Data.Load(offset, &word)
	return testenv.Must(word, err)
}
