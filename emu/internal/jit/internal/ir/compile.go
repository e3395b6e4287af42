package ir

import (
	"errors"
	"slices"

	"github.com/spukit/spukit/emu/internal/jit/internal/native"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
	"github.com/spukit/spukit/emu/internal/spu"
)

// Code is a compiled sequence. It may lie at any address.
type Code struct {
	// Bytes are constants up to Entry, then the main line up to Stubs, then the exits.
	Bytes        []byte
	Entry, Stubs int

	recoveries []Recovery
	constants  []spu.Quad // those that recoveries name
}

// Size estimates the memory that Go holds for the code's bail-outs.
func (c *Code) Size() (bytes int) {
	for i := range c.recoveries {
		bytes += 64 + 6*cap(c.recoveries[i].writes) + 12*cap(c.recoveries[i].undo)
	}
	return bytes + 16*len(c.constants)
}

type compiler struct {
	*Builder
	x86.Assembler
	code Code

	pool   []Bytes // the constants, from the entry backwards
	pooled map[Value]int
	named  map[Value]place

	stubs           []stub
	leaves, bailOut []x86.Label
	usedSlots       int

	// The rest is the state of one pass over the operations.
	effects          []bool // by value: those that the pass emits for their own sake
	testsOnly        bool   // its jumps go to the general version, and not to their exits
	now              Value
	lives            []life
	general, vectors bank
	slots            []Value
	tenants          [NumHomes]Value // what each home held at the start
}

// Store is the assembler's, not the builder's.
func (c *compiler) Store(to x86.Operand, from x86.Reg) { c.Assembler.Store(to, from) }

var errSlots = errors.New("too many values are alive at once")

// Compile returns the code for the operations, the last of which was Exit.
// If they are several trips of a loop, it may start with a quicker version: see hoist.go.
func (b *Builder) Compile(isLoop bool) (*Code, error) {
	c := &compiler{Builder: b, pooled: map[Value]int{}, named: map[Value]place{}}
	c.Code = make([]byte, 0, 8*len(b.nodes))
	c.setUpBanks()
	effects := make([]bool, len(b.nodes))
	for v := range effects {
		effects[v] = b.nodes[v].hasEffect()
	}
	if isLoop {
		c.emitHoisted(effects)
	}
	c.pass(effects, c.emit)
	if c.usedSlots > native.NumSlots {
		return nil, errSlots
	}
	mainLine := c.Here()
	c.emitStubs()

	code := c.code
	code.Entry = (16*len(c.pool) + native.Alignment - 1) &^ (native.Alignment - 1)
	code.Stubs = code.Entry + mainLine
	code.Bytes = make([]byte, code.Entry-16*len(c.pool), code.Entry+c.Here())
	for _, constant := range slices.Backward(c.pool) {
		code.Bytes = append(code.Bytes, constant[:]...)
	}
	code.Bytes = append(code.Bytes, c.Code...)
	return &code, nil
}

// pass emits the operations that some effects need, starting with nothing in a register.
func (c *compiler) pass(effects []bool, emit func(*node)) {
	c.effects, c.slots, c.tenants = effects, c.slots[:0], [NumHomes]Value{}
	c.general.holder, c.vectors.holder = [32]Value{}, [32]Value{}
	c.findLives()
	for c.now = 1; int(c.now) < len(c.nodes); c.now++ {
		if c.isLive(c.now) {
			c.begin()
			emit(&c.nodes[c.now])
		}
	}
	c.usedSlots = max(c.usedSlots, len(c.slots))
}

func (c *compiler) inPool(v Value) x86.Operand {
	position, ok := c.pooled[v]
	if !ok {
		n := &c.nodes[v]
		if c.pool = append(c.pool, BytesOf(n.quad)); n.wide {
			c.pool = append(c.pool, BytesOf(n.quad))
		}
		position = -16 * len(c.pool)
		c.pooled[v] = position
	}
	return x86.InCode(position)
}

// begin locks the registers of the current operation's arguments, and moves on to their next uses.
func (c *compiler) begin() {
	c.general.locked, c.vectors.locked = 0, 0
	for i, arg := range c.nodes[c.now].args {
		l := &c.lives[arg]
		l.next = c.lives[c.now].after[i]
		if arg != 0 && l.reg != noReg {
			c.bankOf(arg).locked |= 1 << l.reg
		}
	}
}

func (c *compiler) emit(n *node) {
	switch x := n.args[0]; n.kind {
	case constVector, constInt:
	case atHome:
		c.tenants[n.imm], c.lives[c.now].memory = c.now, place{inHome, uint16(n.imm)}
	case loadVector:
		from := c.address(n)
		c.Vector(x86.MOVUPS, false, c.allocate(c.now), 0, from, 0)
	case vectorOp:
		c.emitVector(n)
	case loadInt:
		from := c.address(n)
		c.Move(x86.Move(n.op), c.result(), from)
	case arith:
		c.emitArith(x86.Arith(n.op), x, n.args[1])
	case shift:
		c.emitShift(x86.Shift(n.op), x, uint8(n.imm))
	case extend:
		from := c.operand(x)
		c.Move(x86.Move(n.op), c.result(), from)
	case swap:
		c.Assembler.Swap(c.replacing(x))
	case compare:
		c.emitCompare(x, n.args[1])
		c.SetIf(x86.Cond(n.op), scratch)
		r := c.result()
		c.Move(x86.ZeroByte, r, x86.R(scratch))
		c.Negate(r)
	case store:
		to := c.address(n)
		c.Vector(x86.STOREUPS, false, c.register(n.args[1]), 0, to, 0)
	case keep:
		c.emitKeep(uint8(n.imm), x)
	case setMode:
		c.emitSetMode(n.imm)
	default:
		c.emitJump(n)
	}
}

func (c *compiler) address(n *node) x86.Operand {
	if base := x86.Reg(n.quad.Lo); n.args[0] == 0 {
		return x86.At(base, n.imm)
	}
	return x86.Indexed(x86.Reg(n.quad.Lo), c.register(n.args[0]), 0, n.imm)
}

func (c *compiler) emitKeep(reg uint8, v Value) {
	from := c.register(v)
	c.vacate(reg)
	c.Vector(x86.STOREUPS, false, from, 0, x86.At(native.CoreReg, homeOffset(reg)), 0)
	c.lives[v].memory = place{inHome, uint16(reg)}
}

func (c *compiler) emitSetMode(mode int32) {
	current := x86.At(native.ContextReg, native.ContextMode)
	c.ArithConst(x86.Cmp, current, mode)
	same := c.Forward(x86.Equal)
	c.Set(current, mode)
	c.LoadControl(x86.At(native.ContextReg, native.ContextControl+4*mode))
	c.Land(same)
}

func (c *compiler) emitArith(op x86.Arith, x, y Value) {
	if op != x86.Sub && c.expendable(y) && !c.expendable(x) && !c.isConstant(y) {
		x, y = y, x
	}
	constant, known := c.IntConstant(y)
	switch {
	case op == x86.Add && known:
		from := x86.At(c.register(x), constant)
		c.Move(x86.Lea, c.result(), from)
	case known:
		c.ArithConst(op, x86.R(c.replacing(x)), constant)
	case op == x86.Add && c.lives[x].reg != noReg && c.lives[y].reg != noReg && !c.expendable(x):
		from := x86.Indexed(c.register(x), c.register(y), 0, 0)
		c.Move(x86.Lea, c.result(), from)
	default:
		from := c.operand(y)
		c.Assembler.Arith(op, c.replacing(x), from)
	}
}

func (c *compiler) emitShift(op x86.Shift, x Value, count uint8) {
	if op == x86.Rol {
		from := c.operand(x)
		c.RotateRight(c.result(), from, 32-count)
	} else {
		c.Assembler.Shift(op, c.replacing(x), count)
	}
}

func (c *compiler) emitCompare(x, y Value) {
	if constant, ok := c.IntConstant(y); ok {
		c.ArithConst(x86.Cmp, c.operand(x), constant)
	} else {
		c.Assembler.Arith(x86.Cmp, c.register(x), c.operand(y))
	}
}

func (c *compiler) emitVector(n *node) {
	op, x, y := x86.Op(n.op), n.args[0], n.args[1]
	var first x86.Reg
	switch op.Form() {
	case x86.Ternary:
		c.emitTernary(n)
		return
	case x86.Outward:
		from := c.register(x)
		c.Vector(op, n.wide, from, 0, x86.R(c.result()), uint8(n.imm))
		return
	case x86.Binary:
		if op.Has(x86.Commutes) && c.lives[x].reg == noReg {
			x, y = y, x
		}
		first = c.register(x)
	default:
		y = x
	}
	if op.Has(x86.NoMemory) {
		c.register(y)
	}
	rm := c.operand(y)
	to := c.result()
	if !op.Has(x86.OnlyVEX) {
		c.Vector(op, n.wide, to, first, rm, uint8(n.imm))
		return
	}
	first, rm = c.lowered(n.wide, first, rm)
	c.Vector(op, n.wide, min(to, scratchVector), first, rm, uint8(n.imm))
	if to > scratchVector {
		c.Vector(x86.MOVUPS, n.wide, to, 0, x86.R(scratchVector), 0)
	}
}

// lowered brings two operands within reach of an instruction that has no EVEX encoding.
func (c *compiler) lowered(wide bool, first x86.Reg, rm x86.Operand) (x86.Reg, x86.Operand) {
	if first >= 16 {
		c.Vector(x86.MOVUPS, wide, secondScratch, 0, x86.R(first), 0)
		first = secondScratch
	}
	if r, ok := rm.Reg(); ok && r >= 16 {
		c.Vector(x86.MOVUPS, wide, scratchVector, 0, rm, 0)
		rm = x86.R(scratchVector)
	}
	return first, rm
}

func (c *compiler) emitTernary(n *node) {
	op, replaced, first, last := x86.Op(n.op), n.args[0], n.args[1], n.args[2]
	if op.Has(x86.Commutes) {
		if c.lives[first].reg == noReg || c.expendable(last) {
			first, last = last, first
		}
		if !c.expendable(replaced) && c.expendable(first) {
			op, replaced, first, last = op.WithAddendLast(), first, last, replaced
		}
	}
	r, rm := c.register(first), c.operand(last)
	c.Vector(op, n.wide, c.replacing(replaced), r, rm, uint8(n.imm))
}
