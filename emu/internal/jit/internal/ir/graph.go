// Package ir turns a straight sequence of operations on values into x86-64 code.
//
// Each operation is about one host instruction, and each value is defined once. A [Builder] folds
// constants and gives equal operations the same value, so its user can ask for anything freely:
// what nothing needs is dropped. [Builder.Compile] then allocates registers in one pass. There are
// no joins. Control leaves by an [Exit], and never comes back.
package ir

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/native"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
	"github.com/spukit/spukit/emu/internal/spu"
	"github.com/spukit/spukit/isa"
)

// A Value is the result of an operation: a vector, or an integer of 32 bits. It is also the
// operation's place in the sequence. The zero Value is none.
type Value int32

type kind uint8

const (
	// Vectors.
	constVector kind = iota
	atHome           // what SPU register imm held at the start
	loadVector
	vectorOp

	// Integers.
	constInt
	loadInt
	arith
	shift
	extend
	swap
	compare

	// Effects.
	store
	keep
	setMode
	jumpIfCompare
	jumpIfWatched
	jumpIfBits
	jumpIfFlagged
	jumpIfSpent
	jumpAlways
)

type node struct {
	kind kind
	wide bool   // a vector has 256 bits
	op   uint16 // an x86.Op, Arith, Shift, Move or Cond
	imm  int32  // or the offset of an address
	args [3]Value
	// tag tells loads of one address apart, once it has been written. For a jump it numbers the exit.
	tag  int32
	quad spu.Quad // a constant; for an address, Lo is its base register
}

// facts are what is known of a value.
type facts struct {
	suspect   int32 // the latest period in which it may have become wrong
	alignment uint8 // low bits that are zero
}

// A Builder collects operations.
type Builder struct {
	// AVX512 allows instructions and registers beyond AVX2.
	AVX512 bool

	nodes  []node
	facts  []facts
	known  map[node]Value
	exits  []*Exit
	stores int32 // to local store, so far

	period        int32
	suspectMemory int32
}

// NewBuilder returns a builder with room for the operations of some SPU instructions.
func NewBuilder(avx512 bool, instructions int) *Builder {
	room := 4*instructions + 1
	return &Builder{
		AVX512: avx512, period: 1,
		nodes: make([]node, 1, room), facts: make([]facts, 1, room), known: make(map[node]Value, room),
	}
}

func (b *Builder) append(n node) Value {
	var f facts
	for _, arg := range n.args {
		f.suspect = max(f.suspect, b.facts[arg].suspect)
	}
	b.nodes, b.facts = append(b.nodes, n), append(b.facts, f)
	return Value(len(b.nodes) - 1)
}

// pure returns the value of an operation that has no effect.
func (b *Builder) pure(n node) Value {
	v, ok := b.known[n]
	if !ok {
		v = b.append(n)
		b.known[n] = v
	}
	return v
}

// Suspect marks a value as one that may be wrong until Trust is called. So is all that is made from it.
func (b *Builder) Suspect(v Value) { b.facts[v].suspect = b.period }

// IsSuspect reports whether a value may be wrong.
func (b *Builder) IsSuspect(v Value) bool { return b.facts[v].suspect == b.period }

// Trust says that every value so far has proved right.
func (b *Builder) Trust() { b.period++ }

// An Address is Base + Index + Offset. The index may be absent.
type Address struct {
	Base   x86.Reg
	Index  Value
	Offset int32
}

func (a Address) node(k kind) node {
	return node{kind: k, imm: a.Offset, args: [3]Value{a.Index}, quad: spu.Quad{Lo: uint64(a.Base)}}
}

func (b *Builder) load(n node, a Address) Value {
	if a.Base != native.CoreReg {
		return b.pure(n)
	}
	n.tag = b.stores
	v := b.pure(n)
	b.facts[v].suspect = max(b.facts[v].suspect, b.suspectMemory)
	return v
}

// Load reads a vector.
func (b *Builder) Load(a Address) Value { return b.load(a.node(loadVector), a) }

// LoadInt reads an integer.
func (b *Builder) LoadInt(m x86.Move, a Address) Value {
	n := a.node(loadInt)
	n.op = uint16(m)
	return b.load(n, a)
}

// Store writes a vector to local store.
func (b *Builder) Store(a Address, v Value) {
	n := a.node(store)
	n.args[1] = v
	b.append(n)
	b.stores++
	b.suspectMemory = max(b.suspectMemory, b.facts[v].suspect)
}

// Stores returns the number of stores so far.
func (b *Builder) Stores() int32 { return b.stores }

// The FPSCR and the parameters of DMA count as SPU registers. A register's home is its place in the spu.Core.
const (
	FPSCR      = isa.NumRegs
	Parameters = FPSCR + 1
	NumHomes   = Parameters + spu.NumParameters
)

func homeOffset(reg uint8) int32 {
	switch {
	case reg == FPSCR:
		return native.CoreFPSCR
	case reg >= Parameters:
		return native.CoreParameters + 16*int32(reg-Parameters)
	}
	return native.CoreRegs + 16*int32(reg)
}

func home(s *spu.State, reg uint8) *spu.Quad {
	switch {
	case reg == FPSCR:
		return &s.FPSCR
	case reg >= Parameters:
		return &s.Parameters[reg-Parameters]
	}
	return &s.Regs[reg]
}

// AtHome returns what an SPU register held at the start, and its preferred word. Keep has not been called for it.
func (b *Builder) AtHome(reg uint8) (vector, preferred Value) {
	return b.pure(node{kind: atHome, imm: int32(reg)}), b.Field(homeOffset(reg) + 12)
}

// Field returns the word that the core has at an offset, which the code has not written so far.
func (b *Builder) Field(offset int32) Value {
	n := Address{Base: native.CoreReg, Offset: offset}.node(loadInt)
	n.op, n.tag = uint16(x86.Mov), atStart
	return b.pure(n)
}

// atStart is the tag of a Field.
const atStart = -1

// Keep stores a value in an SPU register's home. It is called at most once for a register.
func (b *Builder) Keep(reg uint8, v Value) {
	b.append(node{kind: keep, imm: int32(reg), args: [3]Value{v}})
}

// SetMode puts the floating-point unit in a mode, unless it is in it.
func (b *Builder) SetMode(m native.Mode) { b.append(node{kind: setMode, imm: int32(m)}) }
