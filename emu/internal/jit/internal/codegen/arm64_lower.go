package codegen

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/arm64"
	"github.com/spukit/spukit/emu/internal/jit/internal/ir"
)

// The sizes of elements, by the letters of Arm's manual.
const armB, armH, armS, armD = arm64.Bytes, arm64.Halves, arm64.Words, arm64.Doublewords

// armDirect has the operations that are one instruction.
var armDirect = [ir.NumOps]struct {
	op   arm64.Op
	size arm64.Size
}{
	ir.AndBits: {arm64.AND, armB}, ir.OrBits: {arm64.ORR, armB}, ir.XorBits: {arm64.EOR, armB},
	ir.AndNot: {arm64.BIC, armB}, ir.Select: {arm64.BIT, armB},

	ir.AddBytes: {arm64.ADD, armB}, ir.AddHalves: {arm64.ADD, armH}, ir.AddWords: {arm64.ADD, armS},
	ir.SubHalves: {arm64.SUB, armH}, ir.SubWords: {arm64.SUB, armS}, ir.MaxWords: {arm64.SMAX, armS}, ir.MinWords: {arm64.SMIN, armS},
	ir.MulHalves: {arm64.MUL, armH}, ir.MulWords: {arm64.MUL, armS}, ir.AverageBytes: {arm64.URHADD, armB},
	ir.DistanceBytes: {arm64.UABD, armB}, ir.CountOnes: {arm64.CNT, armB}, ir.LeadingZeros: {arm64.CLZ, armS},

	ir.EqualBytes: {arm64.CMEQ, armB}, ir.EqualHalves: {arm64.CMEQ, armH}, ir.EqualWords: {arm64.CMEQ, armS}, ir.EqualDoublewords: {arm64.CMEQ, armD},
	ir.GreaterBytes: {arm64.CMGT, armB}, ir.GreaterHalves: {arm64.CMGT, armH}, ir.GreaterWords: {arm64.CMGT, armS}, ir.GreaterDoublewords: {arm64.CMGT, armD},
	ir.AboveBytes: {arm64.CMHI, armB}, ir.AboveHalves: {arm64.CMHI, armH}, ir.AboveWords: {arm64.CMHI, armS},

	ir.ShlHalves: {arm64.SHL, armH}, ir.ShrHalves: {arm64.USHR, armH}, ir.SarHalves: {arm64.SSHR, armH},
	ir.ShlWords: {arm64.SHL, armS}, ir.ShrWords: {arm64.USHR, armS}, ir.SarWords: {arm64.SSHR, armS},
	ir.ShlDoublewords: {arm64.SHL, armD}, ir.ShrDoublewords: {arm64.USHR, armD},
	ir.ShlEachHalf: {arm64.USHL, armH}, ir.ShlEachWord: {arm64.USHL, armS},

	ir.Lookup: {arm64.TBL, armB}, ir.LookupAny: {arm64.TBL, armB}, ir.InsertWord: {arm64.INS, armS}, ir.ExtractWord: {arm64.UMOV, armS},
	ir.EvenWords: {arm64.UZP1, armS}, ir.OddWords: {arm64.UZP2, armS}, ir.SpreadLow: {arm64.SXTL, armS}, ir.SpreadHigh: {arm64.SXTL2, armS},

	ir.AddSingles: {arm64.FADD, armS}, ir.SubSingles: {arm64.FSUB, armS}, ir.MulSingles: {arm64.FMUL, armS},
	ir.MulAddSingles: {arm64.FMLA, armS}, ir.NegMulAddSingles: {arm64.FMLS, armS},
	ir.AddDoubles: {arm64.FADD, armD}, ir.SubDoubles: {arm64.FSUB, armD}, ir.MulDoubles: {arm64.FMUL, armD},
	ir.MulAddDoubles: {arm64.FMLA, armD}, ir.NegMulAddDoubles: {arm64.FMLS, armD}, ir.MinDoubles: {arm64.FMIN, armD},
	ir.FromSigned: {arm64.SCVTF, armS}, ir.FromUnsigned: {arm64.UCVTF, armS},
	ir.WidenSingles: {arm64.FCVTL, armD}, ir.NarrowDoubles: {arm64.FCVTN, armD},
	ir.TestSingles: {arm64.FCMGT, armS}, ir.TestDoubles: {arm64.FCMGT, armD},
}

// armOwn returns the operation that stands for an instruction.
func armOwn(op arm64.Op, size arm64.Size) ir.Op { return ir.NumOps + ir.Op(op.On(size)) }

func armInstruction(op ir.Op) arm64.Inst {
	if op < ir.NumOps {
		return armDirect[op].op.On(armDirect[op].size)
	}
	return arm64.Inst(op - ir.NumOps)
}

func lowerForARM(b *ir.Builder, o ir.Operation) ir.Value {
	x, y, z := o.Args[0], o.Args[1], o.Args[2]
	ownImm := func(op arm64.Op, size arm64.Size, imm uint8, args ...ir.Value) ir.Value {
		return b.OpImm(armOwn(op, size), imm, args...)
	}
	own := func(op arm64.Op, size arm64.Size, args ...ir.Value) ir.Value { return ownImm(op, size, 0, args...) }
	upper := func(v ir.Value) ir.Value { return b.ShiftWords(ir.Sar, v, 16) }
	// gather adds up the low bits of the elements, each shifted to its place.
	gather := func(size arm64.Size, v ir.Value, places ir.Bytes) ir.Value {
		return b.OpImm(ir.ExtractWord, 0, own(arm64.ADDV, size, own(arm64.USHL, size, v, b.Const(places.Quad()))))
	}
	switch o.Op {
	case ir.Select:
		return 0
	case ir.LookupTwo:
		control, _ := b.Constant(y)
		if v := permuteForARM(b, x, z, ir.BytesOf(control)); v != 0 {
			return v
		}
		return own(arm64.TBX, armB, b.Shuffle(x, ir.BytesOf(control).Part(0)), z, b.Const(ir.BytesOf(control).Part(1).Quad()))
	case ir.KeepIfBits:
		return b.Op(ir.AndBits, x, own(arm64.CMTST, armS, x, y))
	case ir.MulLowHalves:
		return b.Op(ir.MulHighHalves, b.ShiftWords(ir.Shl, x, 16), b.ShiftWords(ir.Shl, y, 16))
	case ir.MulHighHalves:
		return b.Op(ir.MulWords, upper(x), upper(y))
	case ir.SumBytes:
		return own(arm64.UADDLP, armH, own(arm64.UADDLP, armB, x))
	case ir.ExtendWords:
		return ownImm(arm64.SSHR, armD, 32, b.OpImm(ir.ShlDoublewords, 32, x))
	case ir.RolWords:
		if o.Imm%8 != 0 {
			return ownImm(arm64.SRI, armS, 32-o.Imm, b.ShiftWords(ir.Shl, x, o.Imm), x)
		}
	case ir.ShrEachHalf: // a shift to the left by a negative count is one to the right
		return own(arm64.USHL, armH, x, own(arm64.NEG, armH, y))
	case ir.SarEachHalf:
		return own(arm64.SSHL, armH, x, own(arm64.NEG, armH, y))
	case ir.ShrEachWord:
		return own(arm64.USHL, armS, x, own(arm64.NEG, armS, y))
	case ir.SarEachWord:
		return own(arm64.SSHL, armS, x, own(arm64.NEG, armS, y))
	case ir.ShlDoublewordsBy:
		return own(arm64.USHL, armD, x, own(arm64.DUP, armB, y))
	case ir.ShrDoublewordsBy:
		return b.Op(ir.ShlDoublewordsBy, x, b.Arith(ir.Sub, b.Int(0), y))
	case ir.MulSubSingles:
		return b.Op(ir.MulAddSingles, own(arm64.FNEG, armS, x), y, z)
	case ir.MulSubDoubles:
		return b.Op(ir.MulAddDoubles, own(arm64.FNEG, armD, x), y, z)
	case ir.DifferDoubles:
		return b.Op(ir.XorBits, own(arm64.FCMEQ, armD, x, y), b.Words(^uint32(0)))
	case ir.GatherBytes:
		bits := b.Op(ir.AndBits, x, b.Words(0x01010101))
		pairs := b.Op(ir.AndBits, b.Op(ir.OrBits, bits, b.ShiftHalves(ir.Shr, bits, 7)), b.Words(0x00030003))
		return gather(armH, pairs, ir.Each(func(i int) int { return i }))
	case ir.GatherHalves:
		return gather(armH, b.Op(ir.AndBits, x, b.Words(0x00010001)), ir.Each(func(i int) int { return i / 2 }))
	case ir.GatherWords:
		return gather(armS, b.Op(ir.AndBits, x, b.Words(1)), ir.Each(func(i int) int { return i / 4 }))
	}
	return lowerAnywhere(b, o)
}
