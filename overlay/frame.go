package overlay

import "github.com/spukit/spukit/isa"

// A known is what a register's first word is sure to hold.
type known struct {
	kind knownKind
	n    int32
}

type knownKind uint8

const (
	unknown  knownKind = iota
	constant           // n
	stacked            // the stack pointer at the function's entry, plus n
)

func sum(a, b known) known {
	if a.kind == unknown || b.kind == unknown || a.kind == stacked && b.kind == stacked {
		return known{}
	}
	return known{max(a.kind, b.kind), a.n + b.n}
}

// result follows the instructions that prologues use to work out a frame's size.
func result(inst isa.Inst, regs *[isa.NumRegs]known) known {
	a, b, imm := regs[inst.RA()], regs[inst.RB()], inst.Imm()
	switch op := inst.Op(); {
	case op == isa.IL || op == isa.ILA:
		return known{constant, imm}
	case op == isa.ILHU:
		return known{constant, imm << 16}
	case op == isa.ILH:
		return known{constant, imm<<16 | imm&0xffff}
	case op == isa.FSMBI:
		var word int32
		for bit := 15; bit >= 12; bit-- {
			word = word<<8 | (imm>>bit&1)*0xff
		}
		return known{constant, word}
	case op == isa.IOHL && regs[inst.RT()].kind == constant:
		return known{constant, regs[inst.RT()].n | imm&0xffff}
	case op == isa.ANDBI && a.kind == constant:
		return known{constant, a.n & (imm & 0xff * 0x01010101)}
	case op == isa.ORI && (a.kind == constant || imm == 0):
		return known{a.kind, a.n | imm}
	case op == isa.AI:
		return sum(a, known{constant, imm})
	case op == isa.A:
		return sum(a, b)
	case op == isa.SF && a.kind == constant:
		return sum(b, known{constant, -a.n})
	default:
		return known{}
	}
}

// endsFlow reports whether control never reaches the next instruction.
func endsFlow(inst isa.Inst) bool {
	op := inst.Op()
	return op == isa.BR || op == isa.BRA || op == isa.BI || op == isa.IRET
}

// scan reads a function from top to bottom for its frame and its calls. Code
// after a return or a jump is taken to be reached with the whole frame in place.
func (g *graph) scan(f *Function, report *StackReport) {
	var regs [isa.NumRegs]known
	sp := &regs[isa.StackPointer]
	sp.kind = stacked
	fallsThrough := false
	for at, inst := range g.instructions(f) {
		op, held := inst.Op(), uint32(max(-sp.n, 0))
		if op == isa.NOP || op == isa.LNOP || inst == 0 {
			continue
		}
		fallsThrough = !endsFlow(inst) && op != isa.STOP
		report.Indirect = report.Indirect || op == isa.BISL || op == isa.BISLED
		if isDirectBranch(inst) {
			if to, ok := g.resolve(at, inst); ok && (g.functionAt(to) != f || isCall(inst) && to == f.start) {
				f.addCall(Call{Callee: g.functionAt(to), Tail: !isCall(inst), held: held})
			}
		}
		reg, writes := inst.Result()
		switch value := result(inst, &regs); {
		case endsFlow(inst):
			sp.n = -int32(f.Frame)
		case !writes:
		case reg != isa.StackPointer || value.kind == stacked:
			regs[reg] = value
			f.Frame = max(f.Frame, uint32(max(-sp.n, 0)))
		case op == isa.SF && inst.RB() == isa.StackPointer:
			report.Dynamic = true
		}
	}
	if fallsThrough && !f.sized {
		f.addCall(Call{Callee: g.functionAt(Place{f.start.Section, f.end}), Tail: true, held: uint32(max(-sp.n, 0))})
	}
}
