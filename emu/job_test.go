package emu_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/internal/emutest"
	"github.com/spukit/spukit/emu/internal/spu"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

func wantError(t *testing.T, err error, reason emu.Reason, parts ...string) {
	t.Helper()
	e, ok := errors.AsType[*emu.Error](err)
	if !ok || e.Reason != reason {
		t.Fatalf("got %v, want an error for %s", err, reason)
	}
	for _, part := range parts {
		if !strings.Contains(e.Error(), part) {
			t.Errorf("%q is missing from:\n%v", part, e)
		}
	}
}

func TestCopiesStartAsUnderLibspe2(t *testing.T) {
	r := emutest.Correct(t, 3, `
	rotqbyi	$10, $3, 4
	ceqi	$10, $10, 1
	brz	$10, 1f
	stop	0x2007
1:`)
	for i, s := range r.SPEs {
		testenv.Expect(t, "$1", r.Reg(i, 1), 0x3fff0)
		testenv.Expect(t, "$2 to $6", [5]spu.Quad(s.Registers[2:7]),
			[5]spu.Quad{{}, {Hi: uint64(i)}, {Hi: r.Data.Addr()}, {}, {Hi: 0xe0000000 + uint64(i)<<20}})
	}
	testenv.Expect(t, "stop", r.SPEs[1].Stop, emu.Stop{Reason: emu.Exited, Code: 7, PC: 12})
	testenv.Expect(t, "status", r.Status, 7)
}

func TestCallEndsWhenTheFunctionReturns(t *testing.T) {
	r := emutest.Execute(t, emu.Config{Checks: emu.Strict, Fast: true}, emu.Job{
		Image: emutest.Build(t, `
	stop	1
twice:	stqd	$0, 16($1)
	a	$3, $3, $3
	bi	$0`),
		Call:    "twice",
		Prepare: func(s *emu.SPE) error { s.SetRegister(3, isa.Scalar(21)); return nil },
	})
	testenv.Expect(t, "error", r.Err, nil)
	testenv.Expect(t, "$3", r.Reg(0, 3), 42)
	testenv.Expect(t, "reason", r.SPEs[0].Stop.Reason, emu.Returned)
	testenv.Expect(t, "instructions, cycles and status", [3]uint64{r.SPEs[0].Instructions, r.Cycles, uint64(r.Status)}, [3]uint64{3, 3, 0})
}

const putsLast = `
	ila	$10, buf
	stqd	$11, 0($10)
	stop	0x2100
	.long	25<<24 + buf
`

func TestProgramArguments(t *testing.T) {
	const printLast = `
	shli	$11, $3, 2
	a	$11, $11, $4
	ai	$11, $11, -4
	lqd	$12, 0($11)
	rotqby	$11, $12, $11` + putsLast
	const fetch = `
	stqr	$6, buf
	wrch	$MFC_LSA, $4
	il	$10, 0
	stqd	$10, 0($4)
	rotqbyi	$11, $4, 4
	rotqbyi	$12, $4, 12
	dma_get	$4, $11, $12, $10
	dma_wait $10`
	for _, c := range []struct {
		source string
		args   []string
		want   string
	}{
		{printLast, []string{"test", "one", "two words"}, "two words\n"},
		{fetch + printLast, []string{"name"}, "name\n"},
		{fetch + printLast, nil, "test\n"},
	} {
		var out strings.Builder
		r := emutest.Execute(t, emu.Config{Stdout: &out, Checks: emu.Strict}, emu.Job{Image: emutest.Build(t, c.source), Args: c.args})
		testenv.Expect(t, "error", r.Err, nil)
		testenv.Expect(t, "output", out.String(), c.want)
	}
}

func TestPS3ThreadPrintsAndExits(t *testing.T) {
	var out strings.Builder
	r := emutest.Execute(t, emu.Config{Stdout: &out}, emu.Job{Image: emutest.Build(t, `
	ila	$3, block
	wrch	$SPU_WrOutMbox, $3
	ilhu	$3, 0x100
	wrch	$SPU_WrOutIntrMbox, $3
	rdch	$10, $SPU_RdInMbox
	rdch	$11, $SPU_RdInMbox
	stop	0x100
	wrch	$SPU_WrOutMbox, $11
	stop	0x102
	.data
	.balign	16
block:	.long	format, 0, 0, 0, 42, 0, 0, 0
format:	.asciz	"got %d\n"`)})
	testenv.Expect(t, "error", r.Err, nil)
	testenv.Expect(t, "output", out.String(), "got 42\n")
	testenv.Expect(t, "status, the length printed", r.Status, 7)
}

func TestBuffersFillTheirSlots(t *testing.T) {
	r := emutest.Correct(t, 1, `
	lqa	$10, _EAR_data
	lqa	$11, _EAR_
	lqa	$12, pointer
	ila	$13, buf
	il	$14, 16
	il	$15, 0
	dma_get	$13, $11, $14, $15
	dma_wait $15
	lqd	$13, 0($13)
	.data
	.balign	16
pointer: .quad	data@ppu + 8, 0
	.section .toe, "a", @nobits
	.balign	16
_EAR_data: .space 16
_EAR_:	.space	16`)
	testenv.Expect(t, "_EAR_data", r.SPEs[0].Registers[10].Hi, r.Data.Addr())
	testenv.Expect(t, "data@ppu", r.SPEs[0].Registers[12].Hi, r.Data.Addr()+8)
	testenv.Expect(t, "the first word at _EAR_", r.Reg(0, 13), 0x7f454c46)
}

func TestJobsThatCannotStart(t *testing.T) {
	image := emutest.Build(t, "")
	for want, job := range map[string]emu.Job{
		"no image":             {},
		"cannot run on 7 SPEs": {Image: image, SPEs: 7},
		"no symbol absent":     {Image: image, Call: "absent"},
		"the limit is 4096":    {Image: image, Args: []string{"a", strings.Repeat("x", 4096)}},
		"a buffer named in":    {Image: emutest.Build(t, `.section .toe, "a", @nobits; _EAR_in: .space 16`)},
	} {
		result, err := testenv.Must(emu.New(emu.Config{})).Execute(t.Context(), job)
		if result != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, config := range []emu.Config{{Model: "ps2"}, {Engine: "steam"}, {Dir: t.TempDir() + "/absent"}} {
		if _, err := emu.New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestFaultsSayWhereAndWhy(t *testing.T) {
	const setUp = "\nila $10, buf; il $11, 128; il $12, 1\n"
	for _, c := range []struct {
		source string
		reason emu.Reason
		want   string
	}{
		{"heqi $12, 1", emu.Halted, "$12 = 0x1"},
		{"nop; .long 0x00800000", emu.InvalidInstruction, "0x00800000"},
		{"dfceq $3, $3, $3", emu.InvalidInstruction, "only on the PowerXCell 8i"},
		{"rdch $3, $ch14", emu.InvalidChannel, "SPU_WrSRR0 (channel 14)"},
		{"wrch $ch15, $3", emu.InvalidChannel, "can only be read"},
		{"rdch $3, $ch79", emu.InvalidChannel, "no such channel"},
		{"wrch $MFC_WrTagUpdate, $11", emu.InvalidChannel, "the mask goes to MFC_WrTagMask"},
		{"il $11, 12; dma_get $10, $4, $11, $12", emu.DMAAlignment, "bad DMA size 12"},
		{"ai $10, $10, 4; dma_get $10, $4, $11, $12", emu.DMAAlignment, "is not a multiple of 16"},
		{"dma_get $10, $4, $11, $11", emu.DMACommand, "bad DMA tag 128"},
		{"dma 0x7fff, $10, $4, $11, $12", emu.DMACommand, "bad DMA command 0x7fff"},
		{"dma_put $10, $5, $11, $12", emu.DMAAddress, "address 0x0 is outside every buffer"},
		{"stqd $11, 0($10); il $11, 8; dma_list MFC_GETL_CMD, $10, $4, $10, $11, $12", emu.DMAAddress, "list element 0"},
		{"stop 0x1234", emu.Signaled, "code 0x1234"},
		{"stop", emu.Signaled, "may have run past its end"},
		{"stop 0x2110", emu.CallFailed, "has not registered"},
		{"stop 0x2100; .long 200<<24", emu.CallFailed, "call 200"},
		{"rdch $3, $SPU_RdInMbox", emu.Deadlock, "SPE 0 waits on SPU_RdInMbox (channel 29)"},
		{"rdch $3, $MFC_RdTagStat", emu.Deadlock, "no status has been requested"},
		{"wrch $SPU_WrOutMbox, $11; wrch $SPU_WrOutMbox, $12", emu.Deadlock, "0x80 has not been read"},
		{"1: br 1b", emu.CycleLimit, "limit of 10000 cycles"},
	} {
		t.Run(c.source, func(t *testing.T) {
			r := emutest.Execute(t, emu.Config{MaxCycles: 10000, Checks: emu.NoChecks}, emu.Job{Image: emutest.Build(t, setUp+c.source)})
			wantError(t, r.Err, c.reason, c.want, "test.s:3: error", c.source, "SPE 0 at _start+0x")
			testenv.Expect(t, "the SPE's reason", r.SPEs[0].Stop.Reason, c.reason)
			testenv.Expect(t, "status", r.Status, map[bool]int{true: 124, false: 126}[c.reason == emu.CycleLimit])
		})
	}
}

func TestDeadlockNamesEachSPE(t *testing.T) {
	r := emutest.Execute(t, emu.Config{}, emu.Job{SPEs: 3, Image: emutest.Build(t, `
	rotqbyi	$3, $3, 4
	brnz	$3, 1f
	rdch	$3, $SPU_RdSigNotify1
1:	ai	$3, $3, -1
	brnz	$3, 2f
	rdch	$3, $SPU_RdSigNotify2
2:`)})
	wantError(t, r.Err, emu.Deadlock, "test.s:4: error: deadlock; SPE 0 waits on SPU_RdSigNotify1",
		"test.s:7: note: SPE 1 waits on SPU_RdSigNotify2", "SPE 2 has stopped (exit")
}

func TestCycleLimitIsExact(t *testing.T) {
	job := emu.Job{Image: emutest.Build(t, "il $3, 100; 1: ai $3, $3, -1; brnz $3, 1b")}
	cycles := emutest.Execute(t, emu.Config{}, job).Cycles
	testenv.Expect(t, "at the limit", emutest.Execute(t, emu.Config{MaxCycles: cycles}, job).Status, 0)
	testenv.Expect(t, "one over", emutest.Execute(t, emu.Config{MaxCycles: cycles - 1}, job).Status, 124)
}

func TestCancellationStopsEveryKindOfLoop(t *testing.T) {
	for _, loop := range []string{"1: br 1b", "1: rchcnt $3, $ch29; br 1b", "1: wrch $MFC_LSA, $3; br 1b"} {
		ctx, cancel := context.WithCancel(t.Context())
		m := testenv.Must(emu.New(emu.Config{Stdout: writerFunc(cancel)}))
		result, err := m.Execute(ctx, emu.Job{Image: emutest.Build(t, "ila $11, buf"+putsLast+loop)})
		wantError(t, err, emu.Canceled, "interrupted", "SPE 0 at _start")
		testenv.Expect(t, "cause", errors.Is(err, context.Canceled), true)
		testenv.Expect(t, "status", result.Status, 130)
	}
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) { f(); return len(p), nil }

func TestReportAfterAFault(t *testing.T) {
	r := emutest.Execute(t, emu.Config{}, emu.Job{SPEs: 2, Image: emutest.Build(t, `
	il	$7, -2
	rotqbyi	$3, $3, 4
	brnz	$3, 1f
	rdch	$3, $SPU_RdInMbox
1:	heqi	$3, 1`)})
	var report struct {
		Version, Cycles int
		Error           struct{ Line int }
		SPEs            []struct {
			Stop                 struct{ Reason string }
			Instructions, Cycles int
			Causes               map[string]int
			Registers            []string
		}
	}
	if err := json.Unmarshal(testenv.Must(json.Marshal(r.Result)), &report); err != nil {
		t.Fatal(err)
	}
	testenv.Expect(t, "version and line", [2]int{report.Version, report.Error.Line}, [2]int{1, 6})
	for i, s := range report.SPEs {
		sum := 0
		for _, cycles := range s.Causes {
			sum += cycles
		}
		testenv.Expect(t, "the sum of the causes", sum, s.Cycles)
		testenv.Expect(t, "cycles, the wait included", s.Cycles, report.Cycles)
		testenv.Expect(t, "reason", s.Stop.Reason, []string{"running", "halt"}[i])
		testenv.Expect(t, "instructions", s.Instructions, 3+i)
		testenv.Expect(t, "registers", len(s.Registers), 128)
		testenv.Expect(t, "$7", s.Registers[7], strings.Repeat("fffffffe", 4))
	}
}
