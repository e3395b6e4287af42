package isa

import (
	"fmt"
	"strconv"
)

// An Inst is an instruction word. Every 32-bit value is one, though its Op may be Invalid.
type Inst uint32

// decoder maps the top 11 bits of a word to its operation.
var decoder = func() (ops [1 << 11]Op) {
	for op := Invalid + 1; op < NumOps; op++ {
		info := &table[op]
		for rest := range uint16(1) << (11 - opcodeBits[info.Form]) {
			ops[info.Opcode|rest] = op
		}
	}
	return ops
}()

// Op returns the operation. Like the hardware, it looks at the opcode alone.
func (i Inst) Op() Op { return decoder[i>>21] }

// Info returns the row of the instruction's operation.
func (i Inst) Info() *Info { return &table[i.Op()] }

// RT returns the register in the RT field.
func (i Inst) RT() uint8 {
	if i>>31 != 0 { // only the RRR form has the top bit set
		return uint8(i >> 21 & 0x7f)
	}
	return uint8(i & 0x7f)
}

// RA returns the register in the RA field, or the channel of a Channel instruction.
func (i Inst) RA() uint8 { return uint8(i >> 7 & 0x7f) }

// RB returns the register in the RB field.
func (i Inst) RB() uint8 { return uint8(i >> 14 & 0x7f) }

// RC returns the register in the RC field.
func (i Inst) RC() uint8 { return uint8(i & 0x7f) }

// Sources appends the registers that the instruction reads, at most three, to regs.
func (i Inst) Sources(regs []uint8) []uint8 {
	if i.IsPrefetch() {
		return regs
	}
	reads := i.Info().Reads
	for bit, reg := range [...]uint8{i.RT(), i.RA(), i.RB(), i.RC()} {
		if reads&(RT<<bit) != 0 {
			regs = append(regs, reg)
		}
	}
	return regs
}

// Result returns the register that the instruction writes, if it writes one.
func (i Inst) Result() (reg uint8, ok bool) { return i.RT(), i.Info().Writes != 0 }

// IsPrefetch reports whether the instruction is hbrp: a hint that names no branch.
func (i Inst) IsPrefetch() bool { return i.Op() == HBR && i&variantBit != 0 }

// Imm returns the value of the last operand that is a number, as it is written in source: in bytes
// for an offset or address, and without the bias of a scale. It is zero if there is none.
func (i Inst) Imm() int32 {
	var value int32
	for _, o := range i.Info().Operands {
		if o.Kind >= Immediate {
			value = o.Decode(i)
		}
	}
	return value
}

// Target returns the address that a direct branch, load, store or hint at pc refers to.
func (i Inst) Target(pc uint32) (target uint32, ok bool) {
	operands := i.Info().Operands
	if len(operands) == 0 {
		return 0, false
	}
	last := operands[len(operands)-1]
	if last.Kind != Relative {
		pc = 0
	}
	return (pc + uint32(last.Decode(i))) & AddressMask, last.Kind >= Absolute
}

// HintedBranch returns the address of the branch that a hint at pc predicts.
func (i Inst) HintedBranch(pc uint32) (branch uint32, ok bool) {
	info := i.Info()
	if !info.Has(Hint) || i.IsPrefetch() {
		return 0, false
	}
	return (pc + uint32(info.Operands[0].Decode(i))) & AddressMask, true
}

// Mnemonic returns the operation's own mnemonic or the variant that the word selects, never a
// synonym. It is nil for an Invalid instruction.
func (i Inst) Mnemonic() *Mnemonic {
	name := i.Info().Name
	switch indirect := i.Info().Has(Indirect); {
	case indirect && i&DisableInterrupts != 0:
		name += "d"
	case indirect && i&EnableInterrupts != 0:
		name += "e"
	case i.IsPrefetch():
		name = "hbrp"
	case i.Op() == SYNC && i&variantBit != 0:
		name = "syncc"
	}
	return byName[name]
}

// String returns source text that assembles to this word at any address. A word with bits that no
// operand can express is written as .long.
func (i Inst) String() string {
	m := i.Mnemonic()
	if m == nil || !m.expresses(i) {
		return fmt.Sprintf(".long 0x%08x", uint32(i))
	}
	return m.spell(",", func(o *Operand) string { return o.text(i) })
}

// Format returns the instruction as a reader wants it in a trace or a message: for the word at pc,
// with addresses worked out and channels named.
func (i Inst) Format(pc uint32) string {
	m := i.Mnemonic()
	if m == nil {
		return i.String()
	}
	return m.spell(",", func(o *Operand) string {
		value := o.Decode(i)
		switch {
		case o.Kind == Relative:
			return fmt.Sprintf("%#x", (pc+uint32(value))&AddressMask)
		case o.Kind == ChannelNumber && ChannelName(uint8(value)) != "":
			return "$" + ChannelName(uint8(value))
		}
		return o.text(i)
	})
}

func (m *Mnemonic) expresses(i Inst) bool {
	word := m.Word
	for _, o := range m.Operands {
		value := o.Decode(i)
		if value < o.Min || value > o.Max {
			return false
		}
		word |= o.Encode(value)
	}
	return word == i
}

func (o *Operand) text(i Inst) string {
	value := o.Decode(i)
	number := strconv.Itoa(int(value))
	switch {
	case o.Optional && value == 0:
		return ""
	case o.Kind == Register, o.Kind == BaseRegister:
		return "$" + number
	case o.Kind == ChannelNumber:
		return "$ch" + number
	case o.Kind == SpecialRegister:
		return "$sp" + number
	case o.Kind == Relative:
		return fmt.Sprintf(".%+d", value)
	case o.Kind == Absolute, o.Bits >= 14 && !o.Signed && value > 9:
		return fmt.Sprintf("%#x", value)
	}
	return number
}
