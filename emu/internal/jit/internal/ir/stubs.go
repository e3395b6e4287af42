package ir

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/native"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
)

// A stub is the code of an exit. Stubs follow the main line, so each holds where its values were.
type stub struct {
	jump x86.Label
	exit *Exit

	bail            int // the number of the recovery, from 1
	writes, results []x86.Operand
	target          x86.Operand
}

// signalling is the predicate "less than" of cmpps and cmppd, which raises the invalid flag for any NaN.
const signalling = 1

// RaiseIfNaN makes the host's invalid flag tell of a NaN in either of two vectors.
func (b *Builder) RaiseIfNaN(compare x86.Op, x, y Value) { b.Raise(compare, signalling, x, y) }

func (c *compiler) emitJump(n *node) {
	exit := c.exits[n.tag]
	c.prepare(exit)
	if n.kind == jumpAlways {
		c.emitStub(c.capture(exit))
		return
	}
	condition := c.emitTest(n)
	s := c.capture(exit)
	s.jump = c.Forward(condition)
	c.stubs = append(c.stubs, s)
}

// emitTest returns the condition on which a jump is taken.
func (c *compiler) emitTest(n *node) x86.Cond {
	switch x, y := n.args[0], n.args[1]; n.kind {
	case jumpIfCompare:
		c.emitCompare(x, y)
		return x86.Cond(n.op)
	case jumpIfSpent:
		c.Arith64(x86.Cmp, native.BudgetReg, edgeField(c.exits[n.tag], native.EdgeCost))
		return x86.Less
	case jumpIfWatched:
		if bits := uint32(n.quad.Hi); bits <= 0xff {
			c.TestByte(c.address(n), uint8(bits))
		} else {
			c.ArithConst(x86.Test, c.address(n), int32(bits))
		}
	case jumpIfBits:
		first, rm := c.lowered(false, c.register(x), c.operand(y))
		c.Vector(x86.PTEST, false, first, 0, rm, 0)
	default:
		c.testFlags(native.Mode(n.imm))
	}
	return x86.NotEqual
}

func edgeField(e *Exit, field int32) x86.Operand {
	return x86.At(native.NodeReg, int32(e.Edge)*native.EdgeSize+field)
}

func (c *compiler) testFlags(m native.Mode) {
	status := x86.At(native.ContextReg, native.ContextStatus)
	c.StoreControl(status)
	c.Move(x86.Mov, scratch, status)
	c.Assembler.Arith(x86.Test, scratch, x86.At(native.ContextReg, native.ContextTraps+4*int32(m)))
}

// prepare makes sure that an edge's stub reads no home that it also writes.
func (c *compiler) prepare(e *Exit) {
	if e.Edge == 0 {
		return
	}
	var written [NumHomes]bool
	for _, w := range e.Writes {
		written[w.Reg] = true
	}
	for _, w := range e.Writes {
		if at := c.lives[w.Value].memory; at.area == inHome && written[at.index] {
			c.vacate(uint8(at.index))
		}
	}
}

func (c *compiler) capture(e *Exit) stub {
	s := stub{exit: e}
	if e.Edge == 0 {
		s.bail = c.addRecovery(e)
		return s
	}
	s.writes = make([]x86.Operand, len(e.Writes))
	for i, w := range e.Writes {
		s.writes[i] = c.where(w.Value)
	}
	if e.Target != 0 {
		s.target = c.where(e.Target)
	}
	if p := e.Unproved; p != nil {
		s.bail = c.addRecovery(p.Failed)
		for _, v := range p.Results {
			s.results = append(s.results, c.where(v))
		}
	}
	return s
}

func (c *compiler) addRecovery(e *Exit) int {
	r := Recovery{Note: e.Note, writes: make([]placedWrite, 0, len(e.Writes)), undo: make([]placedUndo, len(e.Undo))}
	for _, w := range e.Writes {
		r.writes = append(r.writes, placedWrite{w.Reg, c.placeOf(w.Value)})
	}
	for i, u := range e.Undo {
		r.undo[i] = placedUndo{u.At.Offset, c.placeOf(u.At.Index), c.placeOf(u.Old)}
	}
	c.code.recoveries = append(c.code.recoveries, r)
	return len(c.code.recoveries)
}

// placeOf returns where Go finds a value after a bail-out.
func (c *compiler) placeOf(v Value) place {
	switch l := &c.lives[v]; {
	case v == 0:
		return place{}
	case c.nodes[v].kind == constVector:
		if _, ok := c.named[v]; !ok {
			c.named[v] = place{inConstants, uint16(len(c.code.constants))}
			c.code.constants = append(c.code.constants, c.nodes[v].quad)
		}
		return c.named[v]
	case l.reg == noReg:
		return l.memory
	case c.nodes[v].isInteger():
		return place{inContext, uint16(native.ContextGeneral/8) + uint16(l.reg)}
	default:
		return place{inContext, uint16(native.ContextVectors/8) + 2*uint16(l.reg)}
	}
}

func (c *compiler) emitStubs() {
	for _, s := range c.stubs {
		c.Land(s.jump)
		c.emitStub(s)
	}
	for _, l := range c.leaves {
		c.Land(l)
	}
	emitLeave(&c.Assembler, native.EdgeReg)
	if len(c.bailOut) == 0 {
		return
	}
	for _, l := range c.bailOut {
		c.Land(l)
	}
	c.Store(x86.At(native.ContextReg, native.ContextBail), scratch)
	for r := range x86.Reg(32) {
		if c.general.touched>>r&1 != 0 {
			c.Store(x86.At(native.ContextReg, native.ContextGeneral+8*int32(r)), r)
		}
		if c.vectors.touched>>r&1 != 0 {
			c.Vector(x86.STOREUPS, false, r, 0, x86.At(native.ContextReg, native.ContextVectors+16*int32(r)), 0)
		}
	}
	emitLeave(&c.Assembler, native.NodeReg)
}

func emitLeave(a *x86.Assembler, identified x86.Reg) {
	a.Move(x86.Mov, scratch, x86.At(identified, native.EdgeID))
	a.Store(x86.At(native.ContextReg, native.ContextID), scratch)
	a.Return()
}

// Leave returns the code of a node that has no trace: it goes back to Go.
func Leave() []byte {
	var a x86.Assembler
	emitLeave(&a, native.EdgeReg)
	return a.Code
}

func (c *compiler) emitStub(s stub) {
	e := s.exit
	if e.Edge == 0 {
		c.Set(x86.R(scratch), int32(s.bail))
		c.bailOut = append(c.bailOut, c.Forward(x86.Always))
		return
	}
	if e.Unproved != nil {
		c.emitProof(s)
	}
	for i, from := range s.writes {
		r, inRegister := from.Reg()
		if !inRegister {
			r = scratchVector
			c.Vector(x86.MOVUPS, false, r, 0, from, 0)
		}
		c.Vector(x86.STOREUPS, false, r, 0, x86.At(native.CoreReg, homeOffset(e.Writes[i].Reg)), 0)
	}
	if e.Target != 0 {
		c.Move(x86.Mov, scratch, s.target)
	}
	c.Move(x86.Lea64, native.EdgeReg, edgeField(e, 0))
	if e.Target != 0 {
		c.emitLookUp()
	}
	c.emitEdge(e)
}

func (c *compiler) emitProof(s stub) {
	mode, self := s.exit.Unproved.Mode, x86.R(scratchVector)
	for _, result := range s.results {
		c.Vector(x86.MOVUPS, false, scratchVector, 0, result, 0)
		if mode == native.SingleMode {
			c.Vector(x86.SUBPS, false, scratchVector, scratchVector, self, 0) // an infinity becomes a NaN
			c.Vector(x86.CMPPS, false, scratchVector, scratchVector, self, signalling)
		} else {
			c.Vector(x86.CMPPD, false, scratchVector, scratchVector, self, signalling)
		}
	}
	c.testFlags(mode)
	c.Set(x86.R(scratch), int32(s.bail))
	c.bailOut = append(c.bailOut, c.Forward(x86.NotEqual))
}

// emitLookUp replaces the edge by the one for the address in scratch, or leaves if there is none.
func (c *compiler) emitLookUp() {
	const key, candidate = x86.CX, x86.SI
	c.Store(x86.At(native.ContextReg, native.ContextTarget), scratch)
	c.Move(x86.Mov64, key, x86.At(native.EdgeReg, native.EdgeKey))
	c.Arith64(x86.Add, key, x86.R(scratch))
	c.Move(x86.Mov, candidate, x86.R(key))
	c.ArithConst(x86.And, x86.R(candidate), 4*(native.NumBuckets-1))
	c.Move(x86.Lea64, candidate, x86.Indexed(native.ContextReg, candidate, 1, native.ContextBuckets-native.EdgeCollision))
	again := c.Here()
	c.Move(x86.Mov64, candidate, x86.At(candidate, native.EdgeCollision))
	c.Arith64(x86.Test, candidate, x86.R(candidate))
	c.leaves = append(c.leaves, c.Forward(x86.Equal))
	c.Arith64(x86.Cmp, key, x86.At(candidate, native.EdgeKey))
	c.Jump(x86.NotEqual, again)
	c.Move(x86.Mov64, native.EdgeReg, x86.R(candidate))
}

func (c *compiler) emitEdge(e *Exit) {
	c.Increment64(x86.At(native.EdgeReg, native.EdgeCount))
	c.Move(x86.Mov64, native.NodeReg, x86.At(native.EdgeReg, native.EdgeNext))
	c.Arith64(x86.Sub, native.BudgetReg, x86.At(native.EdgeReg, native.EdgeCost))
	if e.Taken {
		c.leaves = append(c.leaves, c.Forward(x86.Less))
	}
	c.JumpThrough(x86.At(native.NodeReg, native.EdgeCode))
}
