package emu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/emu/internal/emutest"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

// The programs of the sequences have line A at $4 and line B at $5, and leave their findings in $20 and $21.
const sequenceSetUp = `
	ila	$10, buf
	il	$11, 128
	il	$12, 0
	il	$13, MFC_LLR_LOST_EVENT
	ea_add	$5, $4, $11
	wrch	$SPU_WrEventMask, $13
	.macro	events
	il	$20, 0
	rchcnt	$13, $SPU_RdEventStat
	brz	$13, 1f
	rdch	$20, $SPU_RdEventStat
1:
	.endm
	.macro	stalled_list tag
	ila	$14, list
	il	$15, 16
	dma_list MFC_GETL_CMD, $10, $4, $14, $15, \tag
	rdch	$15, $MFC_RdListStallStat
	ai	$10, $10, 128
	.endm
	# $20 = the least count that a channel shows in many looks.
	.macro	least channel
	il	$20, 16
	il	$21, 200
1:	rchcnt	$13, \channel
	clgt	$14, $20, $13
	selb	$20, $20, $13, $14
	ai	$21, $21, -1
	brnz	$21, 1b
	.endm
	.data
	.balign	16
list:	.long	0x80000010, data@ppu, 16, data@ppu + 16
	.text
`

// A sequence acts out a row of the table, and words its outcome as the table does.
type sequence struct {
	source string
	result func(emutest.Run) string
}

func quad20(r emutest.Run) string   { return r.SPEs[0].Registers[20].String() }
func events20(r emutest.Run) string { return fmt.Sprintf("events %08x", r.Reg(0, 20)) }

func inAllWords(r emutest.Run) string {
	if word := r.Reg(0, 20); r.SPEs[0].Registers[20] == isa.Splat(word) {
		return fmt.Sprintf("%08x in all words", word)
	}
	return quad20(r)
}

// saying gives the table's words if $20 holds a value.
func saying(value uint32, words string) func(emutest.Run) string {
	return func(r emutest.Run) string {
		if r.Reg(0, 20) == value {
			return words
		}
		return quad20(r)
	}
}

const (
	reciprocal = "; frest $14, $13; fi $14, $13, $14; ilhu $15, 0x3f80; fnms $15, $13, $14, $15; fma $20, $15, $14, $14"
	reserveA   = "atomic_command MFC_GETLLAR_CMD, $4, $10\n"
	updateAll  = "il $13, 1; wrch $MFC_WrTagMask, $13; il $13, MFC_TAG_UPDATE_ALL; wrch $MFC_WrTagUpdate, $13\n"
)

func forEach128(format string) string {
	var source strings.Builder
	for n := range 128 {
		fmt.Fprintf(&source, format+"\n", n)
	}
	return source.String()
}

// sequences is keyed by the row's op, and the start of its ra if that is not enough.
var sequences = map[string]sequence{
	"fscrwr, fscrrd:":                    {"il $13, -1; fscrwr $13; fscrrd $20", quad20},
	"frest, fi, fnms, fma: x = 00000000": {"il $13, 0" + reciprocal, inAllWords},
	"frest, fi, fnms, fma: x = 80000000": {"ilhu $13, 0x8000" + reciprocal, inAllWords},
	"mtspr, mfspr:": {"il $13, -1; il $20, 0\n" + forEach128("mtspr $sp%[1]d, $13; mfspr $14, $sp%[1]d; or $20, $20, $14") + "orx $20, $20",
		saying(0, "0")},
	"wrch 14, rdch 15:": {"il $13, -1; wrch $ch14, $13; rdch $20, $ch15",
		func(r emutest.Run) string { return quad20(r)[:8] }},
	"SPU_NPC write, read:": {`
	rotqbyi	$3, $3, 4
	brnz	$3, 9f
	il	$13, 1
	spe_address $14, $13, 0x44034
	ilhu	$13, 0xfffc
	iohl	$13, 6
	dma_send_word $14, $13, $10, $12
	ai	$15, $10, 20
	il	$11, 4
	dma_getf $15, $14, $11, $12
	dma_wait $12
	lqd	$20, 16($10)
9:`, func(r emutest.Run) string { return quad20(r)[8:16] }},
	"getllar, getllar:":       {reserveA + "atomic_command MFC_GETLLAR_CMD, $5, $10; events", events20},
	"getllar, putllc: line A": {reserveA + "atomic_command MFC_PUTLLC_CMD, $5, $10; events", events20},
	"getllar, putlluc:":       {reserveA + "atomic_command MFC_PUTLLUC_CMD, $4, $10; events", events20},
	"getllar, put, putllc:": {reserveA + "dma_put $10, $4, $11, $12; dma_wait $12; atomic_command MFC_PUTLLC_CMD, $4, $10; lr $21, $78; events",
		func(r emutest.Run) string { return fmt.Sprintf("atomic status %d, %s", r.Reg(0, 21), events20(r)) }},
	"getllar, putllc: EA and LSA": {`
	stqd	$11, 128($10)
	ai	$15, $10, 128
	dma_put	$15, $4, $11, $12
	dma_wait $12
	il	$13, 0x7f
	ea_add	$14, $4, $13
	a	$15, $10, $13
	atomic_command MFC_GETLLAR_CMD, $14, $15
	lqd	$20, 0($10)
	atomic_command MFC_PUTLLC_CMD, $4, $10`, func(r emutest.Run) string {
		return fmt.Sprintf("%s; atomic status %d", saying(128, "data lands at the aligned LSA")(r), r.Reg(0, 78))
	}},
	"wrch 23, rchcnt 23:": {"stalled_list $12;" + updateAll + "least $ch23", saying(1, "count is never 0")},
	"wrch 23, rchcnt 24:": {"wrch $MFC_WrTagUpdate, $12; stalled_list $12;" + updateAll + "least $ch24", saying(1, "count is never 0")},
	"getl, getb:": {"stalled_list $12; dma MFC_GETB_CMD, $10, $4, $11, $12; least $ch21; rchcnt $20, $ch21",
		saying(14, "getb stays in the queue")},
	"getl, getl, wrch 26:": {"stalled_list $12; stalled_list $12; wrch $ch26, $12; dma_wait $12; rchcnt $20, $ch21",
		saying(16, "both complete")},
	"rchcnt:": {forEach128("rchcnt $13, $ch%d") + "il $20, 1", saying(1, "the SPU never stops")},
}

func TestSequencesRecordedOnHardware(t *testing.T) {
	acted := 0
	for _, row := range testenv.Table(t, "reference/hardware-values.tsv") {
		if row["kind"] != "sequence" {
			continue
		}
		name, before := row["op"]+": "+row["ra"], acted
		for key, s := range sequences {
			if !strings.HasPrefix(name, key) {
				continue
			}
			acted++
			r := emutest.Execute(t, emu.Config{Checks: emu.Strict}, emu.Job{
				Image: emutest.Build(t, sequenceSetUp+s.source), SPEs: 1 + strings.Count(s.source, "spe_address"),
			})
			testenv.Expect(t, name, r.Err, nil)
			testenv.Expect(t, name, s.result(r), row["result"])
			if row["fpscr_out"] != "-" {
				testenv.Expect(t, name+": the FPSCR", r.SPEs[0].FPSCR.String(), row["fpscr_out"])
			}
		}
		testenv.Expect(t, "programs for "+name, acted-before, 1)
	}
	testenv.Expect(t, "rows", acted, len(sequences))
}
