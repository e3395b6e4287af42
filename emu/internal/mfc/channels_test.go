package mfc

import (
	"slices"
	"testing"
)

func TestStartingCounts(t *testing.T) {
	p := newPlayer(t)
	ones := []uint8{1, 2, 7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22, 23, 26, 28, 30, 69, 70, 71}
	for channel := range uint8(128) {
		want := one(slices.Contains(ones, channel))
		if channel == 21 {
			want = 16
		}
		expect(t, Describe(channel), p.Count(channel), want)
	}
}

func TestMailboxes(t *testing.T) {
	p := newPlayer(t)
	for word := range uint32(5) {
		p.PutInbound(10 + word)
	}
	for _, want := range []uint32{10, 11, 12, 14} {
		expect(t, "inbound", p.rdch(rdInMbox), want)
	}
	expect(t, "lost", slices.Equal(p.lost, []uint32{13}), true)
	for channel, take := range map[uint8]func() (uint32, bool){wrOutMbox: p.TakeOutbound, wrOutIntrMbox: p.TakeInterrupt} {
		p.wrch(channel, 7)
		ok, _ := p.Write(channel, 8, Site{})
		expect(t, "a second write", ok, false)
		word, _ := take()
		_, again := take()
		expect(t, "outbound", word, 7)
		expect(t, "a second read", again, false)
	}
}

func TestSignalModes(t *testing.T) {
	p := newPlayer(t)
	p.SetSignalModes(false, true)
	for _, word := range []uint32{1, 4} {
		p.rig.setWord(spes+ProblemState+0x1400c, word)
		p.rig.setWord(spes+ProblemState+0x1c00c, word)
	}
	expect(t, "a mapped read", p.rig.word(spes+ProblemState+0x1c00c), 5)
	expect(t, "overwrite mode", p.rdch(rdSigNotify1), 4)
	expect(t, "OR mode", p.rdch(rdSigNotify2), 5)
	expect(t, "count", p.Count(rdSigNotify2), 0)
	p.Signal(2, 2)
	expect(t, "after a read", p.rdch(rdSigNotify2), 2)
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
		0x0020: func(p *player) { p.wrch(wrDec, 3) },
		0x0040: func(p *player) { p.wrch(wrOutIntrMbox, 1); p.TakeInterrupt() },
		0x0080: func(p *player) { p.wrch(wrOutMbox, 1); p.TakeOutbound() },
		0x0100: func(p *player) { p.Signal(2, 0) },
		0x0200: func(p *player) { p.Signal(1, 0) },
		0x0400: func(p *player) { p.atomic(Getllar, 0, ram); p.rig.setWord(ram+64, 0) },
		0x0800: func(p *player) { p.Attention() },
		0x1000: func(p *player) { p.wrch(wrMSSyncReq, 0) },
	} {
		for _, maskFirst := range []bool{true, false} {
			p := newPlayer(t)
			p.wrch(wrEventMask, one(maskFirst)*0xffff)
			trigger(p)
			p.rig.wait(10000)
			expect(t, "count", p.EventWaiting(), maskFirst)
			p.wrch(wrEventMask, 0xffff)
			expect(t, "events", p.rdch(rdEventStat), bit)
			expect(t, "count after the read", p.Count(rdEventStat), 0)
			expect(t, "pending after the read", p.Peek(rdEventStat), bit)
		}
	}
}

func TestAcknowledgingNeverLowersTheCount(t *testing.T) {
	p := newPlayer(t)
	p.wrch(wrEventMask, 0x300)
	p.Signal(1, 1)
	p.wrch(wrEventAck, 0x200)
	expect(t, "count", p.Count(rdEventStat), 1)
	expect(t, "events", p.rdch(rdEventStat), 0)
}

func TestDecrementer(t *testing.T) {
	for model, cycles := range map[Model]uint64{PS3(): 40_000, QS20(): 223_495, QS22(): 120_001} {
		p := newPlayer(t)
		p.rig.model = model
		p.wrch(wrDec, 999)
		p.wrch(wrEventMask, 0x20)
		p.rdch(rdEventStat)
		expect(t, model.Name+": cycles for 1000 ticks", p.now(), cycles)
		expect(t, "value at the event", p.rdch(rdDec), 0xffffffff)
		p.wrch(wrEventAck, 0x20)
		p.rig.wait(cycles)
		expect(t, "acknowledged while enabled, it runs", p.rdch(rdDec), 0xffffffff-1000)
		p.wrch(wrEventMask, 0)
		p.wrch(wrEventAck, 0x20)
		p.rig.wait(cycles)
		expect(t, "acknowledged while disabled, it stops", p.rdch(rdDec), 0xffffffff-1000)
	}
}

func TestTagStatus(t *testing.T) {
	p := newPlayer(t)
	p.dma(Get, 0, ram, 16384, 1)
	p.dma(Get, 16384, ram, 16, 2)
	p.wrch(wrTagMask, 0b1110)
	p.wrch(wrTagUpdate, updateNow)
	expect(t, "now: only the unused tag", p.rdch(rdTagStat), 0b1000)
	p.wrch(wrTagMask, 0b110)
	p.wrch(wrTagUpdate, updateAny)
	expect(t, "any: the small command overtakes", p.rdch(rdTagStat), 0b100)
	expect(t, "all", p.await(0b110), 0b110)

	expect(t, "all of an empty mask", p.await(0), 0)
	p.wrch(wrTagUpdate, updateAny)
	expect(t, "any of an empty mask", p.Count(rdTagStat), 0)
	p.wrch(wrTagMask, 1)
	expect(t, "released by a mask", p.rdch(rdTagStat), 1)
}

// The next tests follow sequences recorded on a PS3 by elad335's myps3tests.

func TestTagUpdateWhileAListIsStalled(t *testing.T) {
	p := newPlayer(t)
	p.stallList(0, 3)
	p.wrch(wrTagMask, 1<<3)
	p.wrch(wrTagUpdate, updateAll)
	expect(t, "MFC_WrTagUpdate", p.Count(wrTagUpdate), 1)
	expect(t, "MFC_RdTagStat", p.Count(rdTagStat), 0)
	p.wrch(wrTagUpdate, updateNow)
	p.wrch(wrTagUpdate, updateAll)
	expect(t, "MFC_RdTagStat with a status unread", p.Count(rdTagStat), 1)
}

func TestBarrierFormWaitsForAStalledList(t *testing.T) {
	p := newPlayer(t)
	p.stallList(0, 3)
	p.dma(Get, 0x1000, ram, 16, 3)
	p.rig.settle()
	expect(t, "free entries after get", p.Count(wrCmd), 15)
	p.dma(Get+Barrier, 0x1000, ram, 16, 3)
	p.rig.settle()
	expect(t, "free entries after getb", p.Count(wrCmd), 14)
}

func TestOneAcknowledgmentReleasesEveryList(t *testing.T) {
	p := newPlayer(t)
	p.stallList(0, 3)
	p.stallList(0x1000, 3)
	expect(t, "stalled tags", p.rdch(rdListStall), 1<<3)
	p.wrch(wrListStallAck, 3)
	expect(t, "status", p.await(1<<3), 1<<3)
}

func TestOwnAtomicsRaiseNoEvent(t *testing.T) {
	for _, second := range []struct {
		op     Opcode
		ea     uint64
		status uint32
	}{{Getllar, ram + 128, 4}, {Putllc, ram + 128, 1}, {Putlluc, ram, 2}} {
		p := newPlayer(t)
		p.wrch(wrEventMask, 0x400)
		expect(t, "getllar", p.atomic(Getllar, 0, ram), 4)
		expect(t, second.op.String(), p.atomic(second.op, 0, second.ea), second.status)
		expect(t, "putllc on the first line", p.atomic(Putllc, 0, ram), 1)
		expect(t, "events", p.Peek(rdEventStat), 0)
	}
}

func TestOwnPutOfUnchangedDataLosesTheReservation(t *testing.T) {
	p := newPlayer(t)
	p.wrch(wrEventMask, 0x400)
	p.atomic(Getllar, 0, ram)
	p.dma(Put, 0, ram, 128, 0)
	p.await(1)
	expect(t, "putllc", p.atomic(Putllc, 0, ram), 1)
	expect(t, "events", p.rdch(rdEventStat), 0x400)
}

func TestAtomicsIgnoreTheLowSevenBits(t *testing.T) {
	p := newPlayer(t)
	p.rig.setWord(ram, 0x1234)
	p.atomic(Getllar, 0x100+0x7f, ram+0x7f)
	expect(t, "data", p.local(0x100), 0x1234)
	expect(t, "putllc", p.atomic(Putllc, 0x100, ram), 0)
}

func TestOneOfTwoConditionalStoresWins(t *testing.T) {
	r := newRig(t, 2)
	for i, p := range r.spus {
		p.atomic(Getllar, 0, ram)
		p.setLocal(0, uint32(10+i))
	}
	expect(t, "first", r.spus[1].atomic(Putllc, 0, ram), 0)
	expect(t, "second", r.spus[0].atomic(Putllc, 0, ram), 1)
	expect(t, "the winner, again", r.spus[1].atomic(Putllc, 0, ram), 1)
	expect(t, "memory", r.word(ram), 11)
}
