package ir

import (
	"math"

	"github.com/spukit/spukit/emu/internal/jit/internal/native"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
)

// Registers are allocated as the code is emitted. With no joins the future is known, so the value
// to give up its register is the one whose next use is furthest away. An exit can read a value
// from anywhere, so it keeps the value alive but is no reason to hold it in a register.

// Registers that are never allocated. With AVX-512, an instruction that only reaches the first 16
// vector registers takes its operands through two of them.
const (
	scratch       = x86.AX
	scratchVector = x86.Reg(15)
	secondScratch = x86.Reg(14)
)

const (
	noReg = x86.Reg(0xff)
	never = Value(math.MaxInt32)
)

// A life is the state of one value.
type life struct {
	next, last Value // its next use by an instruction, and its last by anything
	// after gives, for each argument of the value's own operation, that argument's following use.
	after [3]Value

	reg    x86.Reg
	memory place // where else it is
	low    bool  // it is better off in one of the first 16 vector registers
}

// A bank is the registers of one kind.
type bank struct {
	order   []x86.Reg // those that may be allocated, the preferred first
	holder  [32]Value
	locked  uint32 // in use by the current instruction
	touched uint32
}

func (c *compiler) setUpBanks() {
	c.general.order = []x86.Reg{x86.CX, x86.DX, x86.SI, x86.DI, x86.R8, x86.R9, x86.R10, x86.R11, x86.R14}
	for r := x86.Reg(31); r != noReg; r-- {
		if r < secondScratch || c.AVX512 && r > scratchVector || !c.AVX512 && r == secondScratch {
			c.vectors.order = append(c.vectors.order, r)
		}
	}
}

func (n *node) hasEffect() bool { return n.kind >= store || n.kind == vectorOp && n.tag == raises }

func (n *node) isInteger() bool {
	return n.kind >= constInt || n.kind == vectorOp && x86.Op(n.op).Has(x86.ToGeneral)
}

// findLives walks backwards, so it never reaches what only dead operations use.
func (c *compiler) findLives() {
	c.lives = make([]life, len(c.nodes))
	for v := range c.lives {
		c.lives[v].next, c.lives[v].reg = never, noReg
	}
	for v := Value(len(c.nodes) - 1); v > 0; v-- {
		n := &c.nodes[v]
		if !c.isLive(v) {
			continue
		}
		low := n.kind == vectorOp && x86.Op(n.op).Has(x86.OnlyVEX)
		c.lives[v].low = c.lives[v].low || low
		for i, arg := range n.args {
			c.lives[v].after[i] = c.lives[arg].next
		}
		for _, arg := range n.args {
			l := &c.lives[arg]
			l.next, l.last, l.low = v, max(l.last, v), l.low || low
		}
		if n.kind >= jumpIfCompare && !c.testsOnly {
			c.exits[n.tag].eachValue(func(used Value) { c.lives[used].last = max(c.lives[used].last, v) })
		}
	}
}

func (c *compiler) isLive(v Value) bool { return c.lives[v].last != 0 || c.effects[v] }

func (c *compiler) bankOf(v Value) *bank {
	if c.nodes[v].isInteger() {
		return &c.general
	}
	return &c.vectors
}

func (c *compiler) isConstant(v Value) bool {
	return c.nodes[v].kind == constVector || c.nodes[v].kind == constInt
}

// inMemory reports whether a value could leave its register at no cost.
func (c *compiler) inMemory(v Value) bool {
	return c.isConstant(v) || c.lives[v].memory.area != nowhere
}

// freeRegister returns a register that suits a value and holds nothing, or noReg.
func (c *compiler) freeRegister(v Value) x86.Reg {
	b, found := c.bankOf(v), noReg
	for _, r := range b.order {
		if holder := b.holder[r]; b.locked>>r&1 != 0 || holder != 0 && c.lives[holder].last >= c.now {
			continue
		}
		if !c.lives[v].low || r < 16 {
			return r
		}
		found = r
	}
	return found
}

// allocate gives a value a register, and locks it.
func (c *compiler) allocate(v Value) x86.Reg {
	r := c.freeRegister(v)
	if r == noReg {
		r = c.evict(c.bankOf(v))
	}
	c.assign(v, r)
	return r
}

func (c *compiler) assign(v Value, r x86.Reg) {
	b := c.bankOf(v)
	c.lives[b.holder[r]].reg = noReg
	b.holder[r], c.lives[v].reg = v, r
	b.locked |= 1 << r
	b.touched |= 1 << r
}

func (c *compiler) evict(b *bank) x86.Reg {
	victim, best := noReg, int64(-1)
	for _, r := range b.order {
		v := b.holder[r]
		distance := int64(c.lives[v].next - c.now)
		if c.inMemory(v) {
			distance *= 2 // it needs no store
		}
		if b.locked>>r&1 == 0 && distance > best {
			victim, best = r, distance
		}
	}
	if v := b.holder[victim]; !c.inMemory(v) {
		c.lives[v].memory = c.slotFor(v)
		if to := c.memory(v); b == &c.general {
			c.Store(to, victim)
		} else {
			c.Vector(x86.STOREUPS, c.nodes[v].wide, victim, 0, to, 0)
		}
	}
	return victim
}

func (c *compiler) slotFor(v Value) place {
	slot := 0
	for slot < len(c.slots) && c.lives[c.slots[slot]].last >= c.now {
		slot++
	}
	if slot == len(c.slots) {
		c.slots = append(c.slots, 0)
	}
	c.slots[slot] = v
	return place{inContext, uint16(native.ContextSlots/8) + 4*uint16(slot)}
}

// memory returns where a value is, other than in a register. It is no integer constant.
func (c *compiler) memory(v Value) x86.Operand {
	l := &c.lives[v]
	switch {
	case c.nodes[v].kind == constVector:
		return c.inPool(v)
	case l.memory.area == inHome:
		return x86.At(native.CoreReg, homeOffset(uint8(l.memory.index)))
	}
	return x86.At(native.ContextReg, 8*int32(l.memory.index))
}

// where returns the best place to read a value from, and changes nothing.
func (c *compiler) where(v Value) x86.Operand {
	if r := c.lives[v].reg; r != noReg {
		return x86.R(r)
	}
	return c.memory(v)
}

// copyTo copies a value to a register that it does not then count as being in.
func (c *compiler) copyTo(r x86.Reg, v Value) {
	switch n := &c.nodes[v]; {
	case n.kind == constInt:
		c.Set(x86.R(r), n.imm)
	case n.isInteger():
		c.Move(x86.Mov, r, c.where(v))
	default:
		c.Vector(x86.MOVUPS, n.wide, r, 0, c.where(v), 0)
	}
}

// register puts a value in a register, and locks it.
func (c *compiler) register(v Value) x86.Reg {
	l := &c.lives[v]
	if l.reg == noReg {
		r := c.allocate(v)
		l.reg = noReg
		c.copyTo(r, v)
		l.reg = r
	}
	return l.reg
}

// operand returns a value as an operand that may be in memory. One that is needed again is loaded if there is room.
func (c *compiler) operand(v Value) x86.Operand {
	l := &c.lives[v]
	if l.reg == noReg && c.nodes[v].kind != constInt && (l.next == never || c.freeRegister(v) == noReg) {
		return c.memory(v)
	}
	return x86.R(c.register(v))
}

// expendable reports whether the current instruction may overwrite a value's register.
func (c *compiler) expendable(v Value) bool {
	l := &c.lives[v]
	return l.reg != noReg && (l.last == c.now || l.next == never && c.inMemory(v))
}

// result allocates the register for the current instruction, which reads all its arguments before it writes.
func (c *compiler) result() x86.Reg {
	for _, arg := range c.nodes[c.now].args {
		if arg != 0 && c.expendable(arg) && c.bankOf(arg) == c.bankOf(c.now) && (c.lives[arg].reg < 16 || !c.lives[c.now].low) {
			return c.takeOver(arg)
		}
	}
	return c.allocate(c.now)
}

func (c *compiler) takeOver(arg Value) x86.Reg {
	r := c.lives[arg].reg
	c.assign(c.now, r)
	return r
}

// replacing allocates the register for an instruction that overwrites its first operand, and puts that there.
func (c *compiler) replacing(arg Value) x86.Reg {
	if c.expendable(arg) {
		return c.takeOver(arg)
	}
	r := c.allocate(c.now)
	c.copyTo(r, arg)
	return r
}

// vacate is called before an SPU register's home is written. It rescues the value there if that is still needed.
func (c *compiler) vacate(reg uint8) {
	if v := c.tenants[reg]; v != 0 && c.lives[v].last >= c.now && c.lives[v].memory == (place{inHome, uint16(reg)}) {
		locked := c.vectors.locked
		c.register(v)
		c.lives[v].memory, c.vectors.locked = place{}, locked
	}
}
