package x86

// An Arith is an operation of two integers that replaces the first.
type Arith uint8

// The operations. Cmp and Test only set the flags.
const (
	Add  Arith = 0
	Or   Arith = 1
	And  Arith = 4
	Sub  Arith = 5
	Xor  Arith = 6
	Cmp  Arith = 7
	Mul  Arith = 8
	Test Arith = 9
)

// A Shift is a shift or rotation by a constant.
type Shift uint8

// The shifts.
const (
	Rol Shift = 0
	Shl Shift = 4
	Shr Shift = 5
	Sar Shift = 7
)

// A Move copies an operand to a register.
type Move uint16

// The moves. Lea takes the operand's address.
const (
	Mov        Move = 0x8b
	Mov64      Move = 0x8b | rexW
	Lea        Move = 0x8d
	Lea64      Move = 0x8d | rexW
	ZeroByte   Move = 0xb6 | escaped | byteOperand
	SignedHalf Move = 0xbf | escaped
)

// Marks that an opcode may carry above its byte.
const (
	escaped     = 1 << (8 + iota) // 0f comes first
	rexW                          // the operands have 64 bits
	byteOperand                   // a REX prefix keeps registers 4 to 7 from meaning ah to bh
)

func (a *Assembler) integer(opcode uint16, reg Reg, rm Operand, trailing int) {
	rex := extension(reg, rm)
	if opcode&rexW != 0 {
		rex |= 8
	}
	if rex != 0 || opcode&byteOperand != 0 && rm.mode == direct && rm.base >= SP {
		a.emit(0x40 | rex)
	}
	if opcode&escaped != 0 {
		a.emit(0x0f)
	}
	a.emit(byte(opcode))
	a.address(reg, rm, 1, trailing)
}

// Move emits a move.
func (a *Assembler) Move(m Move, to Reg, from Operand) { a.integer(uint16(m), to, from, 0) }

// Store copies a register to memory.
func (a *Assembler) Store(to Operand, from Reg) { a.integer(0x89, from, to, 0) }

// Set puts a constant in a register or in memory. It leaves the flags alone.
func (a *Assembler) Set(to Operand, value int32) {
	a.integer(0xc7, 0, to, 4)
	a.emit32(value)
}

// Arith emits an operation of a register and an operand.
func (a *Assembler) Arith(op Arith, to Reg, from Operand) { a.integer(op.opcode(), to, from, 0) }

// Arith64 is Arith on whole registers.
func (a *Assembler) Arith64(op Arith, to Reg, from Operand) {
	a.integer(op.opcode()|rexW, to, from, 0)
}

func (op Arith) opcode() uint16 {
	switch op {
	case Mul:
		return 0xaf | escaped
	case Test:
		return 0x85
	}
	return uint16(op)<<3 | 3
}

// ArithConst emits an operation of an operand and a constant. For Mul the operand is a register.
func (a *Assembler) ArithConst(op Arith, to Operand, value int32) {
	switch {
	case op == Mul:
		a.integer(0x69, to.base, to, 4)
	case op == Test:
		a.integer(0xf7, 0, to, 4)
	case fitsByte(value):
		a.integer(0x83, Reg(op), to, 1)
		a.emit(byte(value))
		return
	default:
		a.integer(0x81, Reg(op), to, 4)
	}
	a.emit32(value)
}

// TestByte tests the bits of one byte.
func (a *Assembler) TestByte(o Operand, bits uint8) {
	a.integer(0xf6|byteOperand, 0, o, 1)
	a.emit(bits)
}

// Shift shifts a register.
func (a *Assembler) Shift(s Shift, r Reg, count uint8) {
	a.integer(0xc1, Reg(s), R(r), 1)
	a.emit(count)
}

// RotateRight is rorx, which need not replace its source.
func (a *Assembler) RotateRight(to Reg, from Operand, count uint8) {
	a.vex(&opInfo{prefix: prefixF2, table: table3A, opcode: 0xf0}, false, to, 0, from)
	a.address(to, from, 1, 1)
	a.emit(count)
}

// Swap reverses a register's four bytes.
func (a *Assembler) Swap(r Reg) {
	if r >= R8 {
		a.emit(0x41)
	}
	a.emit(0x0f, 0xc8|byte(r&7))
}

// SetIf sets a register's low byte to 1 or 0.
func (a *Assembler) SetIf(c Cond, r Reg) { a.integer(0x90|uint16(c)|escaped|byteOperand, 0, R(r), 0) }

// Negate negates a register.
func (a *Assembler) Negate(r Reg) { a.integer(0xf7, 3, R(r), 0) }

// Increment64 adds 1.
func (a *Assembler) Increment64(o Operand) { a.integer(0xff|rexW, 0, o, 0) }

// JumpThrough jumps to the address that the operand holds.
func (a *Assembler) JumpThrough(o Operand) { a.integer(0xff, 4, o, 0) }

// Return returns.
func (a *Assembler) Return() { a.emit(0xc3) }
