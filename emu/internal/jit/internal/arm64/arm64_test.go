package arm64

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

// check compares what emit gives with the text of some instructions, by an independent decoder.
func check(t *testing.T, emit func(a *Assembler), format string, args ...any) {
	t.Helper()
	var a Assembler
	emit(&a)
	var got []string
	for at := 0; at < len(a.Code); at += 4 {
		inst, err := arm64asm.Decode(a.Code[at:])
		if err != nil {
			t.Fatalf("% x, for %s: %v", a.Code, format, err)
		}
		got = append(got, strings.TrimSpace(arm64asm.GNUSyntax(inst)))
	}
	if want := fmt.Sprintf(format, args...); strings.Join(got, "; ") != want {
		t.Fatalf("% x is %q, want %q", a.Code, got, want)
	}
}

func TestVectorInstructions(t *testing.T) {
	// Each text has D, N and M for the registers, and T for the arrangement of the sizes that are listed.
	const three, two = " vD.T, vN.T, vM.T", " vD.T, vN.T"
	texts := [NumOps]struct{ sizes, text string }{
		AND: {"b", "and" + three}, BIC: {"b", "bic" + three}, ORR: {"b", "orr" + three}, EOR: {"b", "eor" + three},
		BIT: {"b", "bit" + three}, TBL: {"b", "tbl vD.T, {vN.T}, vM.T"}, TBX: {"b", "tbx vD.T, {vN.T}, vM.T"},
		ADD: {"bhsd", "add" + three}, SUB: {"bhsd", "sub" + three}, MUL: {"bhs", "mul" + three},
		SMAX: {"bhs", "smax" + three}, SMIN: {"bhs", "smin" + three}, URHADD: {"bhs", "urhadd" + three}, UABD: {"bhs", "uabd" + three},
		CMEQ: {"bhsd", "cmeq" + three}, CMGT: {"bhsd", "cmgt" + three}, CMHI: {"bhsd", "cmhi" + three}, CMTST: {"bhsd", "cmtst" + three},
		USHL: {"bhsd", "ushl" + three}, SSHL: {"bhsd", "sshl" + three}, UZP1: {"bhsd", "uzp1" + three}, UZP2: {"bhsd", "uzp2" + three},
		ZIP1: {"bhsd", "zip1" + three}, ZIP2: {"bhsd", "zip2" + three}, TRN1: {"bhsd", "trn1" + three}, TRN2: {"bhsd", "trn2" + three}, EXT: {"b", "ext" + three + ", #3"},
		FADD: {"sd", "fadd" + three}, FSUB: {"sd", "fsub" + three}, FMUL: {"sd", "fmul" + three},
		FMLA: {"sd", "fmla" + three}, FMLS: {"sd", "fmls" + three}, FMIN: {"sd", "fmin" + three},
		FCMEQ: {"sd", "fcmeq" + three}, FCMGT: {"sd", "fcmgt" + three},
		NEG: {"bhsd", "neg" + two}, CNT: {"b", "cnt" + two}, CLZ: {"bhs", "clz" + two},
		UADDLP: {"h", "uaddlp vD.4s, vN.T"}, ADDV: {"h", "addv hD, vN.T"}, UMAXV: {"s", "umaxv sD, vN.T"},
		FNEG: {"sd", "fneg" + two}, SCVTF: {"sd", "scvtf" + two}, UCVTF: {"sd", "ucvtf" + two},
		FCVTL: {"d", "fcvtl vD.T, vN.2s"}, FCVTN: {"d", "fcvtn vD.2s, vN.T"},
		SHL: {"bhsd", "shl" + two + ", #3"}, USHR: {"bhsd", "ushr" + two + ", #3"},
		SSHR: {"bhsd", "sshr" + two + ", #3"}, SRI: {"bhsd", "sri" + two + ", #3"},
		SXTL: {"s", "sxtl vD.2d, vN.2s"}, SXTL2: {"s", "sxtl2 vD.2d, vN.T"},
		INS: {"s", "mov vD.s[3], wN"}, UMOV: {"s", "mov wD, vN.s[3]"}, DUP: {"bhs", "dup vD.T, wN"},
	}
	r := rand.New(rand.NewPCG(1, 2))
	for op, c := range texts {
		if c.sizes == "" {
			t.Errorf("instruction %d has no text", op)
		}
		for _, letter := range strings.Repeat(c.sizes, 20) {
			regs, size, imm := r.Perm(31), strings.IndexRune("bhsd", letter), uint8(0)
			if !strings.Contains(c.text, "M") {
				regs[2] = 0
			}
			if strings.Contains(c.text, "3") {
				imm = 3
			}
			fill := strings.NewReplacer("D", fmt.Sprint(regs[0]), "N", fmt.Sprint(regs[1]), "M", fmt.Sprint(regs[2]), "T", fmt.Sprintf("%d%c", 16>>size, letter))
			check(t, func(a *Assembler) { a.Vector(Op(op).On(Size(size)), Reg(regs[0]), Reg(regs[1]), Reg(regs[2]), imm) }, "%s", fill.Replace(c.text))
		}
	}
	check(t, func(a *Assembler) { a.Clear(7) }, "movi v7.2d, #0x0")
}

func TestIntegerInstructions(t *testing.T) {
	for op, name := range map[Arith]string{Add: "add", Sub: "sub", SubFlags: "subs", And: "and", Or: "orr", Xor: "eor", AndFlags: "ands", Mul: "mul"} {
		check(t, func(a *Assembler) { a.Arith(op, 1, 22, 13) }, "%s w1, w22, w13", name)
		check(t, func(a *Assembler) { a.Arith(op|Whole, 25, 2, 30) }, "%s x25, x2, x30", name)
	}
	for count := uint8(1); count < 32; count++ {
		for s, name := range map[Shift]string{Shl: "lsl", Shr: "lsr", Sar: "asr"} {
			check(t, func(a *Assembler) { a.Shift(s, 3, 4, count) }, "%s w3, w4, #%d", name, count)
		}
		check(t, func(a *Assembler) { a.Shift(Rol, 3, 4, count) }, "ror w3, w4, #%d", 32-count)
	}
	for want, emit := range map[string]func(a *Assembler){
		"add w1, w2, #0xfff":                   func(a *Assembler) { a.ArithConst(Add, 1, 2, 4095) },
		"sub w1, w2, #0x12, lsl #12":           func(a *Assembler) { a.ArithConst(Add, 1, 2, -0x12000) },
		"add x1, x2, #0x38":                    func(a *Assembler) { a.ArithConst(Add|Whole, 1, 2, 56) },
		"cmn w2, #0x1":                         func(a *Assembler) { a.ArithConst(SubFlags, ZR, 2, -1) },
		"tst w2, #0x1010101":                   func(a *Assembler) { a.ArithConst(AndFlags, ZR, 2, 0x01010101) },
		"mov w5, #0x1234":                      func(a *Assembler) { a.Set(5, 0x1234) },
		"mov w5, #0xfffffffe":                  func(a *Assembler) { a.Set(5, -2) },
		"mov w5, #0x8000000":                   func(a *Assembler) { a.Set(5, 1<<27) },
		"mov w5, #0x2; movk w5, #0x1, lsl #16": func(a *Assembler) { a.Set(5, 0x10002) },
		"sxth w1, w2":                          func(a *Assembler) { a.ExtendHalf(1, 2) },
		"rev w1, w2":                           func(a *Assembler) { a.Swap(1, 2) },
		"csetm w1, hi":                         func(a *Assembler) { a.SetMaskIf(Above, 1) },
		"csetm w1, cc":                         func(a *Assembler) { a.SetMaskIf(Below, 1) },
		"b.lt .+0x20":                          func(a *Assembler) { a.Jump(Less, 0x20) },
		"b.gt .+0x8; ret; br x3":               func(a *Assembler) { l := a.Forward(Greater); a.Return(); a.Land(l); a.JumpThrough(3) },
		"ldrb w1, [x2,#4095]":                  func(a *Assembler) { a.Transfer(LoadByte, 1, 2, 4095) },
		"ldur w1, [x2,#3]":                     func(a *Assembler) { a.Transfer(LoadWord, 1, 2, 3) },
		"str w1, [x2,#16380]":                  func(a *Assembler) { a.Transfer(StoreWord, 1, 2, 16380) },
		"ldr x1, [x2,#8]":                      func(a *Assembler) { a.Transfer(LoadWhole, 1, 2, 8) },
		"str x1, [x2,#8]":                      func(a *Assembler) { a.Transfer(StoreWhole, 1, 2, 8) },
		"ldr q31, [x2,#65520]":                 func(a *Assembler) { a.Transfer(LoadVector, 31, 2, 65520) },
		"stur q1, [x2,#-256]":                  func(a *Assembler) { a.Transfer(StoreVector, 1, 2, -256) },
		"ldr q1, [x2,w3,sxtw]":                 func(a *Assembler) { a.TransferIndexed(LoadVector, 1, 2, 3) },
		"ldr q1, .+0xffffffffffffffe0":         func(a *Assembler) { a.LoadFromCode(1, -32) },
		"msr s3_3_c4_c4_0, x1":                 func(a *Assembler) { a.System(WriteControl, 1) },
		"msr s3_3_c4_c4_1, x1":                 func(a *Assembler) { a.System(WriteFlags, 1) },
		"mrs x1, s3_3_c4_c4_1":                 func(a *Assembler) { a.System(ReadFlags, 1) },
	} {
		t.Run(want, func(t *testing.T) { check(t, emit, "%s", want) })
	}
}

func TestEveryMaskIsEncoded(t *testing.T) {
	for size := 2; size <= 32; size *= 2 {
		for ones := 1; ones < size; ones++ {
			for rotation := range size {
				mask := bits.RotateLeft32((1<<ones-1)*uint32((1<<32-1)/(uint64(1)<<size-1)), rotation)
				check(t, func(a *Assembler) { a.ArithConst(Xor, 1, 2, int32(mask)) }, "eor w1, w2, #%#x", mask)
			}
		}
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	var a Assembler
	if a.ArithConst(And, 1, 2, 0) || a.ArithConst(And, 1, 2, -1) || a.ArithConst(Or, 1, 2, 5) || a.ArithConst(Mul, 1, 2, 3) ||
		a.ArithConst(Add, 1, 2, 0x1001) || a.ArithConst(SubFlags, ZR, 2, -1<<31) || a.ArithConst(And|Whole, 1, 2, 1) ||
		a.Transfer(LoadWord, 1, 2, 257) || a.Transfer(LoadVector, 1, 2, 65536) || a.Transfer(LoadByte, 1, 2, -257) || a.Here() > 0 {
		t.Errorf("emitted % x", a.Code)
	}
}
