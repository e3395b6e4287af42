// Package x86 encodes the x86-64 instructions that translated code uses.
//
// Integer instructions work on 32 bits unless their name ends in 64. A vector instruction gets the
// VEX encoding of AVX2, unless it or one of its registers exists only in AVX-512.
package x86

import "encoding/binary"

// A Reg is a general register or a vector register, by its number. The instruction says which.
type Reg uint8

// The general registers.
const (
	AX Reg = iota
	CX
	DX
	BX
	SP
	BP
	SI
	DI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// An Operand is a register or a place in memory.
type Operand struct {
	mode        mode
	base, index Reg
	shift       uint8 // of the index
	offset      int32
}

type mode uint8

const (
	direct mode = iota
	based
	indexed
	inCode
)

// R returns a register as an operand.
func R(r Reg) Operand { return Operand{base: r} }

// At returns the memory at base + offset.
func At(base Reg, offset int32) Operand { return Operand{mode: based, base: base, offset: offset} }

// Indexed returns the memory at base + index<<shift + offset.
func Indexed(base, index Reg, shift uint8, offset int32) Operand {
	return Operand{indexed, base, index, shift, offset}
}

// InCode returns the memory at a position in the assembler's code, which may be negative.
func InCode(position int) Operand { return Operand{mode: inCode, offset: int32(position)} }

// Reg returns the register that the operand is, if it is one.
func (o Operand) Reg() (r Reg, ok bool) { return o.base, o.mode == direct }

// A Cond is a condition of the flags.
type Cond uint8

// The conditions. Below and Above are unsigned, Less and Greater signed.
const (
	Below    Cond = 0x2
	Equal    Cond = 0x4
	NotEqual Cond = 0x5
	Above    Cond = 0x7
	Less     Cond = 0xc
	Greater  Cond = 0xf
	Always   Cond = 0x10
)

// Not returns the opposite of a condition other than Always.
func (c Cond) Not() Cond { return c ^ 1 }

// An Assembler appends instructions to its Code.
type Assembler struct {
	Code []byte
}

// Here returns the position of the next instruction.
func (a *Assembler) Here() int { return len(a.Code) }

func (a *Assembler) emit(bytes ...byte) { a.Code = append(a.Code, bytes...) }

func (a *Assembler) emit32(v int32) { a.Code = binary.LittleEndian.AppendUint32(a.Code, uint32(v)) }

func fitsByte(v int32) bool { return v == int32(int8(v)) }

// address emits the ModRM byte and what belongs to it. A one-byte offset counts in units, and
// trailing is the size of the immediate that follows.
func (a *Assembler) address(reg Reg, rm Operand, unit int32, trailing int) {
	modrm := byte(reg&7) << 3
	switch rm.mode {
	case direct:
		a.emit(0xc0 | modrm | byte(rm.base&7))
		return
	case inCode:
		a.emit(modrm | 5)
		a.emit32(rm.offset - int32(a.Here()+4+trailing))
		return
	}
	switch {
	case rm.offset == 0 && rm.base&7 != BP:
	case rm.offset%unit == 0 && fitsByte(rm.offset/unit):
		modrm |= 0x40
	default:
		modrm |= 0x80
	}
	switch {
	case rm.mode == indexed:
		a.emit(modrm|4, rm.shift<<6|byte(rm.index&7)<<3|byte(rm.base&7))
	case rm.base&7 == SP:
		a.emit(modrm|4, 0x24)
	default:
		a.emit(modrm | byte(rm.base&7))
	}
	switch modrm >> 6 {
	case 1:
		a.emit(byte(rm.offset / unit))
	case 2:
		a.emit32(rm.offset)
	}
}

// extension returns the bits R, X and B, which make registers 8 to 15 of a ModRM byte's.
func extension(reg Reg, rm Operand) byte {
	return byte(reg>>3&1<<2 | rm.index>>3&1<<1 | rm.base>>3&1)
}

// Jump jumps to a position if the condition holds.
func (a *Assembler) Jump(c Cond, position int) { a.patch(a.Forward(c), position) }

// A Label is a forward jump that has no target yet.
type Label int

// Forward jumps, if the condition holds, to where Land is called.
func (a *Assembler) Forward(c Cond) Label {
	if c == Always {
		a.emit(0xe9)
	} else {
		a.emit(0x0f, 0x80|byte(c))
	}
	a.emit32(0)
	return Label(a.Here())
}

// Land makes the next instruction the target of a forward jump.
func (a *Assembler) Land(l Label) { a.patch(l, a.Here()) }

func (a *Assembler) patch(l Label, position int) {
	binary.LittleEndian.PutUint32(a.Code[l-4:], uint32(position-int(l)))
}
