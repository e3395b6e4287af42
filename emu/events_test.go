package emu_test

import (
	"testing"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/internal/emutest"
	"github.com/spukit/spukit/internal/testenv"
)

// withHandler puts an interrupt handler at address 0, where a program also
// starts. The handler acknowledges the events, adds them to $20 and counts itself in $21.
const withHandler = `
	brz	$2, start
	rdch	$22, $SPU_RdMachStat
	rdch	$23, $SPU_RdSRR0
	rdch	$24, $SPU_RdEventStat
	wrch	$SPU_WrEventAck, $24
	or	$20, $20, $24
	ai	$21, $21, 1
	irete
start:	il	$2, 1
	il	$20, 0
	il	$21, 0
	il	$10, -1
	wrch	$SPU_WrEventMask, $10
	ila	$10, enabled
	bie	$10
enabled:
`

func TestDecrementerInterruptsABusyLoop(t *testing.T) {
	r := emutest.Execute(t, emu.Config{Checks: emu.Strict}, emu.Job{Image: emutest.Build(t, withHandler+`
	il	$10, 1000
	wrch	$SPU_WrDec, $10
spin:	brz	$21, spin
	rdch	$25, $SPU_RdMachStat
	ila	$26, spin`)})
	testenv.Expect(t, "error", r.Err, nil)
	testenv.Expect(t, "events and interrupts", [2]uint32{r.Reg(0, 20), r.Reg(0, 21)}, [2]uint32{0x20, 1})
	testenv.Expect(t, "enabled in the handler and after it", [2]uint32{r.Reg(0, 22), r.Reg(0, 25)}, [2]uint32{0, 1})
	testenv.Expect(t, "SRR0", r.Reg(0, 23), r.Reg(0, 26))
	testenv.Expect(t, "hundreds of cycles, at 40 a tick", r.Cycles/400, 100)
}

func TestInterruptLeavesABlockedReadForLater(t *testing.T) {
	r := withSPE(t, withHandler+"rdch $25, $SPU_RdInMbox", func(th *emu.Thread, s *emu.SPE) {
		s.Start(th)
		th.Sleep(5000)
		s.Signal1(th, 1)
		th.Sleep(5000)
		s.WriteMailbox(th, 77)
	})
	regs := r.SPEs[0].Registers
	testenv.Expect(t, "events, interrupts and the word", [3]uint32{regs[20].Preferred(), regs[21].Preferred(), regs[25].Preferred()}, [3]uint32{0x210, 2, 77})
}

func TestTransferInterruptsWhenItsTagIsIdle(t *testing.T) {
	r := emutest.Correct(t, 1, withHandler+`
	ila	$10, buf
	il	$11, 16384
	il	$12, 0
	il	$13, 1
	dma_get	$10, $4, $11, $12
	wrch	$MFC_WrTagMask, $13
	wrch	$MFC_WrTagUpdate, $13
1:	brz	$21, 1b
	lqd	$14, 0($10)`)
	testenv.Expect(t, "events", r.Reg(0, 20), 1)
	testenv.Expect(t, "thousands of cycles", r.Cycles/1000, 4)
}

func TestBisledBranchesOnlyOnAnEvent(t *testing.T) {
	r := withSPE(t, `
	il	$10, 0x100
	wrch	$SPU_WrEventMask, $10
	ila	$10, 2f
	il	$20, 0
1:	ai	$20, $20, 1
	bisled	$21, $10
	br	1b
2:`, func(th *emu.Thread, s *emu.SPE) {
		s.Start(th)
		s.Signal1(th, 1) // not in the mask
		th.Sleep(10000)
		s.Signal2(th, 1)
	})
	testenv.Expect(t, "link", r.SPEs[0].Registers[21].Preferred(), 24)
	testenv.Expect(t, "thousands of cycles", r.Cycles/1000, 10)
}

func TestSPUSeesAPeersPutWhileItPolls(t *testing.T) {
	r := emutest.Correct(t, 2, `
	rotqbyi	$3, $3, 4
	brz	$3, 2f
1:	lqa	$20, buf
	brz	$20, 1b
	stop	0x2000
2:	il	$11, 16
	il	$13, 1
	stqa	$11, buf
	ila	$10, buf
	spe_address $14, $13, buf
	dma_put	$10, $14, $11, $3
	dma_wait $3`)
	testenv.Expect(t, "word", r.Reg(1, 20), 16)
	if late := r.SPEs[1].Cycles - r.SPEs[0].Cycles; int64(late) > 200 {
		t.Errorf("the word was seen %d cycles after it landed", late)
	}
}
