package arm64

// An Op is a vector instruction, named as in Arm's manual.
type Op uint8

// The vector instructions. TBL and TBX have a table of one register.
const (
	AND Op = iota
	BIC
	ORR
	EOR
	BIT
	TBL
	TBX
	ADD
	SUB
	MUL
	SMAX
	SMIN
	URHADD
	UABD
	CMEQ
	CMGT
	CMHI
	CMTST
	USHL
	SSHL
	UZP1
	UZP2
	ZIP1
	ZIP2
	TRN1
	TRN2
	EXT
	FADD
	FSUB
	FMUL
	FMLA
	FMLS
	FMIN
	FCMEQ
	FCMGT

	NEG
	CNT
	CLZ
	UADDLP
	ADDV
	UMAXV
	FNEG
	SCVTF
	UCVTF
	FCVTL
	FCVTN

	SHL
	USHR
	SSHR
	SRI
	SXTL
	SXTL2

	INS
	UMOV
	DUP

	// NumOps is one more than the last Op.
	NumOps
)

// A Size is that of the elements: for an instruction that changes it, of the integers that it reads or of its doubles.
type Size uint8

// The sizes.
const (
	Bytes Size = iota
	Halves
	Words
	Doublewords
)

// An Inst is an Op on elements of a size.
type Inst uint8

// On returns the instruction for a size, which must be one that the Op has.
func (op Op) On(size Size) Inst { return Inst(op)<<2 | Inst(size) }

// A form says where an instruction has its size and its immediate.
type form uint8

const (
	integers form = iota
	floats
	leftShift
	rightShift
	element // the immediate numbers one
	window  // the immediate is its first byte
)

var ops = [NumOps]struct {
	bits uint32
	form form
}{
	AND: {0x4e201c00, integers}, BIC: {0x4e601c00, integers}, ORR: {0x4ea01c00, integers}, EOR: {0x6e201c00, integers},
	BIT: {0x6ea01c00, integers}, TBL: {0x4e000000, integers}, TBX: {0x4e001000, integers},
	ADD: {0x4e208400, integers}, SUB: {0x6e208400, integers}, MUL: {0x4e209c00, integers},
	SMAX: {0x4e206400, integers}, SMIN: {0x4e206c00, integers}, URHADD: {0x6e201400, integers}, UABD: {0x6e207400, integers},
	CMEQ: {0x6e208c00, integers}, CMGT: {0x4e203400, integers}, CMHI: {0x6e203400, integers}, CMTST: {0x4e208c00, integers},
	USHL: {0x6e204400, integers}, SSHL: {0x4e204400, integers}, UZP1: {0x4e001800, integers}, UZP2: {0x4e005800, integers},
	ZIP1: {0x4e003800, integers}, ZIP2: {0x4e007800, integers}, TRN1: {0x4e002800, integers}, TRN2: {0x4e006800, integers}, EXT: {0x6e000000, window},
	FADD: {0x4e20d400, floats}, FSUB: {0x4ea0d400, floats}, FMUL: {0x6e20dc00, floats},
	FMLA: {0x4e20cc00, floats}, FMLS: {0x4ea0cc00, floats}, FMIN: {0x4ea0f400, floats},
	FCMEQ: {0x4e20e400, floats}, FCMGT: {0x6ea0e400, floats},

	NEG: {0x6e20b800, integers}, CNT: {0x4e205800, integers}, CLZ: {0x6e204800, integers},
	UADDLP: {0x6e202800, integers}, ADDV: {0x4e31b800, integers}, UMAXV: {0x6e30a800, integers},
	FNEG: {0x6ea0f800, floats}, SCVTF: {0x4e21d800, floats}, UCVTF: {0x6e21d800, floats},
	FCVTL: {0x0e217800, floats}, FCVTN: {0x0e216800, floats},

	SHL: {0x4f005400, leftShift}, USHR: {0x6f000400, rightShift}, SSHR: {0x4f000400, rightShift}, SRI: {0x6f004400, rightShift},
	SXTL: {0x0f00a400, leftShift}, SXTL2: {0x4f00a400, leftShift},

	INS: {0x4e001c00, element}, UMOV: {0x0e003c00, element}, DUP: {0x4e000c00, element},
}

// Accumulates reports whether the instruction also reads the register that it writes.
func (i Inst) Accumulates() bool {
	op := Op(i >> 2)
	return op == BIT || op == TBX || op == FMLA || op == FMLS || op == SRI || op == INS
}

// Vector emits to = op(x, y). Where the instruction has no y or no immediate, that is 0.
func (a *Assembler) Vector(i Inst, to, x, y Reg, imm uint8) {
	info, size := ops[i>>2], uint32(i&3)
	switch width := uint32(8) << size; info.form {
	case integers:
		info.bits |= size << 22
	case floats:
		info.bits |= size & 1 << 22
	case leftShift:
		info.bits |= (width + uint32(imm)) << 16
	case rightShift:
		info.bits |= (2*width - uint32(imm)) << 16
	case element:
		info.bits |= (2*uint32(imm) + 1) << size << 16
	case window:
		info.bits |= uint32(imm) << 11
	}
	a.emit(info.bits, to, x, y)
}

// Clear sets a vector to zero.
func (a *Assembler) Clear(r Reg) { a.emit(0x6f00e400, r, 0, 0) }
