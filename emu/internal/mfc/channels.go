package mfc

import (
	"fmt"

	"github.com/spukit/spukit/isa"
)

// The channels that a Unit serves. SPU_RdMachStat, SPU_WrSRR0 and SPU_RdSRR0
// belong to the SPU itself, and only their counts are known here.
const (
	rdEventStat    = 0
	wrEventMask    = 1
	wrEventAck     = 2
	rdSigNotify1   = 3
	rdSigNotify2   = 4
	wrDec          = 7
	rdDec          = 8
	wrMSSyncReq    = 9
	rdEventMask    = 11
	rdTagMask      = 12
	rdMachStat     = 13
	wrSRR0         = 14
	rdSRR0         = 15
	wrLSA          = 16
	wrEAH          = 17
	wrEAL          = 18
	wrSize         = 19
	wrTagID        = 20
	wrCmd          = 21
	wrTagMask      = 22
	wrTagUpdate    = 23
	rdTagStat      = 24
	rdListStall    = 25
	wrListStallAck = 26
	rdAtomicStat   = 27
	wrOutMbox      = 28
	rdInMbox       = 29
	wrOutIntrMbox  = 30
	wrBookmark     = 69
	wrPerfStart    = 70
	wrPerfStop     = 71
)

type direction uint8

const (
	reserved direction = iota
	readable
	writable
)

var directions = [128]direction{
	rdEventStat: readable, rdSigNotify1: readable, rdSigNotify2: readable, rdDec: readable,
	rdEventMask: readable, rdTagMask: readable, rdMachStat: readable, rdSRR0: readable,
	rdTagStat: readable, rdListStall: readable, rdAtomicStat: readable, rdInMbox: readable,
	wrEventMask: writable, wrEventAck: writable, wrDec: writable, wrMSSyncReq: writable, wrSRR0: writable,
	wrLSA: writable, wrEAH: writable, wrEAL: writable, wrSize: writable, wrTagID: writable, wrCmd: writable,
	wrTagMask: writable, wrTagUpdate: writable, wrListStallAck: writable, wrOutMbox: writable,
	wrOutIntrMbox: writable, wrBookmark: writable, wrPerfStart: writable, wrPerfStop: writable,
}

// A register is a channel with room for one word.
type register struct {
	value uint32
	full  bool
}

func (r *register) set(value uint32) { *r = register{value, true} }

func (r *register) take() uint32 {
	value := r.value
	*r = register{}
	return value
}

func (r *register) count() uint32 { return one(r.full) }

func one(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}

// The conditions of MFC_WrTagUpdate and of the proxy query.
const (
	updateNow = iota
	updateAny
	updateAll
)

func met(condition, mask, busy uint32) bool {
	return condition == updateNow || condition == updateAny && mask&^busy != 0 || condition == updateAll && mask&busy == 0
}

type channels struct {
	parameters   Request
	tagMask      uint32
	tagUpdate    register // the request that is not met yet
	tagStatus    register
	tagStatusAt  uint64
	stalledTags  uint32
	atomicStatus register
	mailboxes
}

// Count returns what rchcnt would: for a channel that blocks, how many
// accesses can be made at once.
func (u *Unit) Count(channel uint8) uint32 {
	switch channel {
	case rdEventStat:
		return one(u.signalled)
	case rdSigNotify1, rdSigNotify2:
		return u.signals[channel-rdSigNotify1].count()
	case wrCmd:
		return uint32((spuSlots &^ u.used).count())
	case rdTagStat:
		return u.tagStatus.count()
	case rdListStall:
		return one(u.stalledTags != 0)
	case rdAtomicStat:
		return u.atomicStatus.count()
	case wrOutMbox:
		return 1 - u.outbound.count()
	case wrOutIntrMbox:
		return 1 - u.interrupt.count()
	case rdInMbox:
		return uint32(u.inboundCount)
	}
	return one(directions[channel] != reserved)
}

// Peek returns the value of a channel without the effects of reading it: what
// a read would give, or what was last written if the unit keeps that.
func (u *Unit) Peek(channel uint8) uint32 {
	switch channel {
	case rdEventStat:
		return u.pending & u.eventMask
	case rdEventMask, wrEventMask:
		return u.eventMask
	case rdSigNotify1, rdSigNotify2:
		return u.signals[channel-rdSigNotify1].value
	case rdDec, wrDec:
		return u.readDecrementer()
	case rdTagMask, wrTagMask:
		return u.tagMask
	case wrLSA:
		return u.parameters.LSA
	case wrEAH:
		return uint32(u.parameters.EA >> 32)
	case wrEAL:
		return uint32(u.parameters.EA)
	case wrSize:
		return u.parameters.Size
	case wrTagID:
		return u.parameters.Tag
	case rdTagStat:
		return u.tagStatus.value
	case rdListStall:
		return u.stalledTags
	case rdAtomicStat:
		return u.atomicStatus.value
	case wrOutMbox:
		return u.outbound.value
	case wrOutIntrMbox:
		return u.interrupt.value
	case rdInMbox:
		return u.inbound[0]
	}
	return 0
}

// Read is rdch in the current cycle. It returns the value and the cycle in
// which the instruction can issue, or false if the channel blocks.
func (u *Unit) Read(channel uint8, site Site) (value uint32, cycle uint64, ok bool, err *Error) {
	if directions[channel] != readable {
		return 0, 0, false, misuse("rdch", channel, site)
	}
	if u.Count(channel) == 0 {
		return 0, 0, false, nil
	}
	value, cycle = u.Peek(channel), u.now()
	switch channel {
	case rdEventStat:
		u.signalled = false
	case rdSigNotify1, rdSigNotify2:
		u.signals[channel-rdSigNotify1].take()
	case rdTagStat:
		u.tagStatus.take()
		cycle = max(cycle, u.tagStatusAt)
	case rdListStall:
		u.stalledTags = 0
	case rdAtomicStat:
		u.atomicStatus.take()
	case rdInMbox:
		u.inbound = [inboundDepth]uint32{u.inbound[1], u.inbound[2], u.inbound[3]}
		u.inboundCount--
		u.spu.Changed()
	}
	return value, cycle, true, nil
}

// SetParameter is Write for a channel that only holds a parameter of the next command.
func (u *Unit) SetParameter(channel uint8, value uint32) {
	p := &u.parameters
	switch channel {
	case wrLSA:
		p.LSA = value
	case wrEAH:
		p.EA = uint64(value)<<32 | p.EA&0xffffffff
	case wrEAL:
		p.EA = p.EA&^0xffffffff | uint64(value)
	case wrSize:
		p.Size = value
	case wrTagID:
		p.Tag = value
	}
}

// Write is wrch in the current cycle. It returns false if the channel blocks.
func (u *Unit) Write(channel uint8, value uint32, site Site) (ok bool, err *Error) {
	switch p := &u.parameters; channel {
	case wrLSA, wrEAH, wrEAL, wrSize, wrTagID:
		u.SetParameter(channel, value)
	case wrCmd:
		p.Op = Opcode(value) // the classes in the high half only tune the bus and the PPE's cache
		free := spuSlots &^ u.used
		if free != 0 && p.Op.is(immediate) {
			free = atomicSlot &^ u.used
		}
		if free == 0 {
			return false, nil
		}
		err = u.enqueue(free, *p, site)
	case wrOutMbox:
		return u.post(&u.outbound, value), nil
	case wrOutIntrMbox:
		return u.post(&u.interrupt, value), nil
	default:
		err = u.control(channel, value, site)
	}
	return err == nil, err
}

// control writes a channel that never blocks.
func (u *Unit) control(channel uint8, value uint32, site Site) *Error {
	switch channel {
	case wrEventMask:
		u.setEventMask(value)
	case wrEventAck:
		u.acknowledgeEvents(value)
	case wrDec:
		u.noteUnderflow()
		u.setDecrementer(value)
	case wrMSSyncReq:
		// Data lands in the cycle in which its source sees the transfer complete,
		// so nothing is ever still on its way.
		u.raise(eventMultisource)
	case wrTagMask:
		u.tagMask = value
		u.updateTagStatus()
	case wrTagUpdate:
		if value > updateAll {
			return &Error{Kind: BadChannel, Site: site, Message: fmt.Sprintf("bad tag update condition %#x", value),
				Rule: "MFC_WrTagUpdate takes 0 (now), 1 (any tag) or 2 (all tags); the mask goes to MFC_WrTagMask"}
		}
		u.tagUpdate.set(value)
		u.tagStatusAt = u.now() + u.chip.model.TagQuery.Value
		u.updateTagStatus()
	case wrListStallAck:
		if value >= tagCount {
			return &Error{Kind: BadCommand, Site: site, Message: fmt.Sprintf("bad DMA tag %d", value),
				Rule: "MFC_WrListStallAck takes a tag from 0 to 31, not a mask"}
		}
		u.acknowledgeStall(value)
	default:
		if directions[channel] != writable {
			return misuse("wrch", channel, site)
		}
	}
	return nil
}

func (u *Unit) updateTagStatus() {
	if !u.tagUpdate.full || !met(u.tagUpdate.value, u.tagMask, u.spuTags.busy) {
		return
	}
	u.tagUpdate.take()
	if !u.tagStatus.full {
		u.raise(eventTagStatus)
	}
	u.tagStatus.set(u.tagMask &^ u.spuTags.busy)
}

func misuse(instruction string, channel uint8, site Site) *Error {
	rule := [...]string{
		reserved: "there is no such channel",
		readable: "the channel can only be read",
		writable: "the channel can only be written",
	}[directions[channel]]
	return &Error{Kind: BadChannel, Site: site, Message: fmt.Sprintf("invalid channel: %s of %s", instruction, Describe(channel)), Rule: rule}
}

// Describe returns a channel's name and number, for a message.
func Describe(channel uint8) string {
	if name := isa.ChannelName(channel); name != "" {
		return fmt.Sprintf("%s (channel %d)", name, channel)
	}
	return fmt.Sprintf("channel %d", channel)
}

// Awaited says what would have to happen for a blocked channel to go on.
func (u *Unit) Awaited(channel uint8) string {
	var stalled uint32
	for c := range u.each(u.stalled) {
		stalled |= 1 << c.Tag
	}
	switch {
	case channel == rdEventStat:
		return fmt.Sprintf("no event in the mask %#x has arrived", u.eventMask)
	case channel == rdSigNotify1 || channel == rdSigNotify2:
		return "no signal has been sent"
	case channel == rdInMbox:
		return "the inbound mailbox is empty"
	case channel == wrOutMbox || channel == wrOutIntrMbox:
		return fmt.Sprintf("the mailbox holds one word, and %#x has not been read", u.Peek(channel))
	case channel == rdAtomicStat:
		return "no getllar, putllc or putlluc has been issued since the last read"
	case channel == rdListStall:
		return "no list has stalled since the last read"
	case channel == rdTagStat && !u.tagUpdate.full:
		return "no status has been requested through MFC_WrTagUpdate"
	case channel == rdTagStat && u.tagMask == 0:
		return "the request is for any tag of an empty mask"
	case stalled != 0:
		return fmt.Sprintf("a list of tag %d is stalled until that tag is written to MFC_WrListStallAck", slotSet(stalled).first())
	}
	return "transfers are in flight"
}
