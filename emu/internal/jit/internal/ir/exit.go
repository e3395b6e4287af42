package ir

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/native"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
	"github.com/spukit/spukit/emu/internal/spu"
)

// An Exit is a way out of the code. It either takes an edge to more code, or bails out to Go.
type Exit struct {
	// Writes are the SPU registers whose homes are out of date.
	Writes []Write

	// Edge is the edge's place in its node, or 0 for a bail-out.
	Edge int
	// Taken says that the edge follows a taken branch, so the budget may end there.
	Taken bool
	// Last says that the edge follows the last instruction.
	Last bool
	// Target, unless none, is the computed address that selects among many edges.
	Target Value
	// Unproved, unless nil, is floating-point work that must prove right first.
	Unproved *Proof

	// Undo lists the stores that a bail-out takes back, the oldest first.
	Undo []Undo
	// Note is passed on in the bail-out's Recovery.
	Note Note
}

// A Write is the value that an SPU register has.
type Write struct {
	Reg   uint8
	Value Value
}

// An Undo is what a quadword of local store held.
type Undo struct {
	At  Address
	Old Value
}

// A Proof shows that floating-point results are right: none of them is an infinity or a NaN, and
// the host has raised no flag that matters in the mode.
type Proof struct {
	Mode    native.Mode
	Results []Value
	Failed  *Exit
}

// A Note says where the interpreter takes over after a bail-out, and why.
type Note struct {
	Resume, Culprit uint16 // instructions of the trace
	Cause           uint8
}

func (e *Exit) eachValue(f func(Value)) {
	for _, w := range e.Writes {
		f(w.Value)
	}
	for _, u := range e.Undo {
		f(u.At.Index)
		f(u.Old)
	}
	f(e.Target)
	if p := e.Unproved; p != nil {
		for _, v := range p.Results {
			f(v)
		}
		p.Failed.eachValue(f)
	}
}

func (b *Builder) jump(n node, e *Exit) Value {
	n.tag = int32(len(b.exits))
	b.exits = append(b.exits, e)
	return b.append(n)
}

// Exit ends the sequence.
func (b *Builder) Exit(e *Exit) { b.jump(node{kind: jumpAlways}, e) }

// ExitIf leaves if the condition holds for two integers.
func (b *Builder) ExitIf(c x86.Cond, x, y Value, e *Exit) {
	c, x, y = b.simplify(c, x, y)
	b.jump(node{kind: jumpIfCompare, op: uint16(c), args: [3]Value{x, y}}, e)
}

// ExitIfBits leaves if two vectors have a bit in common.
func (b *Builder) ExitIfBits(x, y Value, e *Exit) {
	b.jump(node{kind: jumpIfBits, args: [3]Value{x, y}}, e)
}

// ExitIfFlagged leaves if the host has raised a flag that matters in the mode.
func (b *Builder) ExitIfFlagged(m native.Mode, e *Exit) {
	b.jump(node{kind: jumpIfFlagged, imm: int32(m)}, e)
}

// ExitIfSpent leaves if the budget does not reach beyond the exit's edge.
func (b *Builder) ExitIfSpent(e *Exit) { b.jump(node{kind: jumpIfSpent}, e) }

// ExitIfWatched leaves if the four bytes at an address have any of the bits that Watch later gives the result.
func (b *Builder) ExitIfWatched(a Address, e *Exit) Value { return b.jump(a.node(jumpIfWatched), e) }

// Watch adds bits to an ExitIfWatched.
func (b *Builder) Watch(test Value, bits uint32) { b.nodes[test].quad.Hi |= uint64(bits) }

// A Recovery tells Go how to put the core in order after a bail-out.
type Recovery struct {
	Note
	writes []placedWrite
	undo   []placedUndo
}

// A place is where Go finds a value. There are many, so it is small.
type place struct {
	area  area
	index uint16
}

type area uint16

const (
	nowhere   area = iota // the value is zero
	inContext             // index counts 8 bytes
	inHome
	inConstants
)

type placedWrite struct {
	reg  uint8
	from place
}

type placedUndo struct {
	offset     int32
	index, old place
}

// Recover puts registers and local store in the state before the instruction at which the
// interpreter takes over, after the code has bailed out.
func (c *Code) Recover(s *spu.State, context *native.Context) Note {
	r := &c.recoveries[context.Bail-1]
	read := func(p place) spu.Quad {
		switch p.area {
		case inContext:
			return context.Quad(8 * int32(p.index))
		case inHome:
			return *home(s, uint8(p.index))
		case inConstants:
			return c.constants[p.index]
		}
		return spu.Quad{}
	}
	for i := len(r.undo) - 1; i >= 0; i-- {
		u := &r.undo[i]
		old := BytesOf(read(u.old))
		copy(s.LS[int32(read(u.index).Lo)+u.offset-native.CoreLS:], old[:])
	}
	var values [NumHomes]spu.Quad // a home may be both read and written
	for i, w := range r.writes {
		values[i] = read(w.from)
	}
	for i, w := range r.writes {
		*home(s, w.reg) = values[i]
	}
	return r.Note
}
