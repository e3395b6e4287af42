package mfc

import (
	"slices"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

func TestStartingCounts(t *testing.T) {
	p := newPlayer(t)
	ones := []uint8{1, 2, 7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22, 23, 26, 28, 30, 69, 70, 71}
	for channel := range uint8(128) {
		want := one(slices.Contains(ones, channel))
		if channel == 21 {
			want = 16
		}
		testenv.Expect(t, Describe(channel), p.Count(channel), want)
	}
}

func TestMailboxes(t *testing.T) {
	p := newPlayer(t)
	for word := range uint32(5) {
		p.PutInbound(10 + word)
	}
	for _, want := range []uint32{10, 11, 12, 14} {
		testenv.Expect(t, "inbound", p.rdch(RdInMbox), want)
	}
	testenv.Expect(t, "lost", slices.Equal(p.lost, []uint32{13}), true)
	for channel, take := range map[uint8]func() (uint32, bool){WrOutMbox: p.TakeOutbound, WrOutIntrMbox: p.TakeInterrupt} {
		p.wrch(channel, 7)
		ok, _ := p.Write(channel, 8, Site{})
		testenv.Expect(t, "a second write", ok, false)
		word, _ := take()
		_, again := take()
		testenv.Expect(t, "outbound", word, 7)
		testenv.Expect(t, "a second read", again, false)
	}
}

func TestSignalModes(t *testing.T) {
	p := newPlayer(t)
	p.SetSignalModes(false, true)
	for _, word := range []uint32{1, 4} {
		p.rig.setWord(spes+ProblemState+0x1400c, word)
		p.rig.setWord(spes+ProblemState+0x1c00c, word)
	}
	testenv.Expect(t, "a mapped read", p.rig.word(spes+ProblemState+0x1c00c), 5)
	testenv.Expect(t, "overwrite mode", p.rdch(RdSigNotify1), 4)
	testenv.Expect(t, "OR mode", p.rdch(RdSigNotify2), 5)
	testenv.Expect(t, "count", p.Count(RdSigNotify2), 0)
	p.Signal(2, 2)
	testenv.Expect(t, "after a read", p.rdch(RdSigNotify2), 2)
}

func TestEachEventHasItsTrigger(t *testing.T) {
	for bit, trigger := range map[uint32]func(*player){
		0x0001: func(p *player) { p.await(1) },
		0x0002: func(p *player) { p.stallList(0, 1) },
		0x0008: func(p *player) {
			for range 16 {
				p.dma(Get, 0, ram, 16, 0)
			}
		},
		0x0010: func(p *player) { p.PutInbound(1) },
		0x0020: func(p *player) { p.wrch(WrDec, 3) },
		0x0040: func(p *player) { p.wrch(WrOutIntrMbox, 1); p.TakeInterrupt() },
		0x0080: func(p *player) { p.wrch(WrOutMbox, 1); p.TakeOutbound() },
		0x0100: func(p *player) { p.Signal(2, 0) },
		0x0200: func(p *player) { p.Signal(1, 0) },
		0x0400: func(p *player) { p.atomic(Getllar, 0, ram); p.rig.setWord(ram+64, 0) },
		0x0800: func(p *player) { p.Attention() },
		0x1000: func(p *player) { p.wrch(WrMSSyncReq, 0) },
	} {
		for _, maskFirst := range []bool{true, false} {
			p := newPlayer(t)
			p.wrch(WrEventMask, one(maskFirst)*0xffff)
			trigger(p)
			p.rig.wait(10000)
			testenv.Expect(t, "count", p.EventWaiting(), maskFirst)
			p.wrch(WrEventMask, 0xffff)
			testenv.Expect(t, "events", p.rdch(RdEventStat), bit)
			testenv.Expect(t, "count after the read", p.Count(RdEventStat), 0)
			testenv.Expect(t, "pending after the read", p.Peek(RdEventStat), bit)
		}
	}
}

func TestAcknowledgingNeverLowersTheCount(t *testing.T) {
	p := newPlayer(t)
	p.wrch(WrEventMask, 0x300)
	p.Signal(1, 1)
	p.wrch(WrEventAck, 0x200)
	testenv.Expect(t, "count", p.Count(RdEventStat), 1)
	testenv.Expect(t, "events", p.rdch(RdEventStat), 0)
}

func TestDecrementer(t *testing.T) {
	for model, cycles := range map[Model]uint64{PS3(): 40_000, QS20(): 223_495, QS22(): 120_001} {
		p := newPlayer(t)
		p.rig.model = model
		p.wrch(WrDec, 999)
		p.wrch(WrEventMask, 0x20)
		p.rdch(RdEventStat)
		testenv.Expect(t, model.Name+": cycles for 1000 ticks", p.now(), cycles)
		testenv.Expect(t, "value at the event", p.rdch(RdDec), 0xffffffff)
		p.wrch(WrEventAck, 0x20)
		p.rig.wait(cycles)
		testenv.Expect(t, "acknowledged while enabled, it runs", p.rdch(RdDec), 0xffffffff-1000)
		p.wrch(WrEventMask, 0)
		p.wrch(WrEventAck, 0x20)
		p.rig.wait(cycles)
		testenv.Expect(t, "acknowledged while disabled, it stops", p.rdch(RdDec), 0xffffffff-1000)
	}
}

func TestTagStatus(t *testing.T) {
	p := newPlayer(t)
	p.dma(Get, 0, ram, 16384, 1)
	p.dma(Get, 16384, ram, 16, 2)
	p.wrch(WrTagMask, 0b1110)
	p.wrch(WrTagUpdate, updateNow)
	testenv.Expect(t, "now: only the unused tag", p.rdch(RdTagStat), 0b1000)
	p.wrch(WrTagMask, 0b110)
	p.wrch(WrTagUpdate, updateAny)
	testenv.Expect(t, "any: the small command overtakes", p.rdch(RdTagStat), 0b100)
	testenv.Expect(t, "all", p.await(0b110), 0b110)

	testenv.Expect(t, "all of an empty mask", p.await(0), 0)
	p.wrch(WrTagUpdate, updateAny)
	testenv.Expect(t, "any of an empty mask", p.Count(RdTagStat), 0)
	p.wrch(WrTagMask, 1)
	testenv.Expect(t, "released by a mask", p.rdch(RdTagStat), 1)
}

// The next tests follow sequences recorded on a PS3 by elad335's myps3tests.

func TestTagUpdateWhileAListIsStalled(t *testing.T) {
	p := newPlayer(t)
	p.stallList(0, 3)
	p.wrch(WrTagMask, 1<<3)
	p.wrch(WrTagUpdate, updateAll)
	testenv.Expect(t, "MFC_WrTagUpdate", p.Count(WrTagUpdate), 1)
	testenv.Expect(t, "MFC_RdTagStat", p.Count(RdTagStat), 0)
	p.wrch(WrTagUpdate, updateNow)
	p.wrch(WrTagUpdate, updateAll)
	testenv.Expect(t, "MFC_RdTagStat with a status unread", p.Count(RdTagStat), 1)
}

func TestBarrierFormWaitsForAStalledList(t *testing.T) {
	p := newPlayer(t)
	p.stallList(0, 3)
	p.dma(Get, 0x1000, ram, 16, 3)
	p.rig.settle()
	testenv.Expect(t, "free entries after get", p.Count(WrCmd), 15)
	p.dma(Get+Barrier, 0x1000, ram, 16, 3)
	p.rig.settle()
	testenv.Expect(t, "free entries after getb", p.Count(WrCmd), 14)
}

func TestOneAcknowledgmentReleasesEveryList(t *testing.T) {
	p := newPlayer(t)
	p.stallList(0, 3)
	p.stallList(0x1000, 3)
	testenv.Expect(t, "stalled tags", p.rdch(RdListStall), 1<<3)
	p.wrch(WrListStallAck, 3)
	testenv.Expect(t, "status", p.await(1<<3), 1<<3)
}

func TestOwnAtomicsRaiseNoEvent(t *testing.T) {
	for _, second := range []struct {
		op     Opcode
		ea     uint64
		status uint32
	}{{Getllar, ram + 128, 4}, {Putllc, ram + 128, 1}, {Putlluc, ram, 2}} {
		p := newPlayer(t)
		p.wrch(WrEventMask, 0x400)
		testenv.Expect(t, "getllar", p.atomic(Getllar, 0, ram), 4)
		testenv.Expect(t, second.op.String(), p.atomic(second.op, 0, second.ea), second.status)
		testenv.Expect(t, "putllc on the first line", p.atomic(Putllc, 0, ram), 1)
		testenv.Expect(t, "events", p.Peek(RdEventStat), 0)
	}
}

func TestOwnPutOfUnchangedDataLosesTheReservation(t *testing.T) {
	p := newPlayer(t)
	p.wrch(WrEventMask, 0x400)
	p.atomic(Getllar, 0, ram)
	p.dma(Put, 0, ram, 128, 0)
	p.await(1)
	testenv.Expect(t, "putllc", p.atomic(Putllc, 0, ram), 1)
	testenv.Expect(t, "events", p.rdch(RdEventStat), 0x400)
}

func TestAtomicsIgnoreTheLowSevenBits(t *testing.T) {
	p := newPlayer(t)
	p.rig.setWord(ram, 0x1234)
	p.atomic(Getllar, 0x100+0x7f, ram+0x7f)
	testenv.Expect(t, "data", p.local(0x100), 0x1234)
	testenv.Expect(t, "putllc", p.atomic(Putllc, 0x100, ram), 0)
}

func TestOneOfTwoConditionalStoresWins(t *testing.T) {
	r := newRig(t, 2)
	for i, p := range r.spus {
		p.atomic(Getllar, 0, ram)
		p.setLocal(0, uint32(10+i))
	}
	testenv.Expect(t, "first", r.spus[1].atomic(Putllc, 0, ram), 0)
	testenv.Expect(t, "second", r.spus[0].atomic(Putllc, 0, ram), 1)
	testenv.Expect(t, "the winner, again", r.spus[1].atomic(Putllc, 0, ram), 1)
	testenv.Expect(t, "memory", r.word(ram), 11)
}
