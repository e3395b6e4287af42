package translate

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/ir"
	"github.com/spukit/spukit/emu/internal/jit/internal/native"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
	"github.com/spukit/spukit/isa"
)

// As doubles, the SPU's singles lie from leastSingle up to beyondSingles.
const (
	leastSingle   = (extraBias + 1) << 52
	beyondSingles = (extraBias + 256) << 52
)

// pendingFlags sum up a series of careful operations, so that the FPSCR is worked out only where an exit needs it.
type pendingFlags struct {
	before, after ir.Value // the FPSCR without and with the flags of the results
	largest       ir.Value // of each slot's magnitudes
	tiny          ir.Value // the OR of those below leastSingle
}

func (t *translator) pendingFlags() *pendingFlags {
	if fpscr := t.get(ir.FPSCR); fpscr != t.flags.after {
		t.flags = pendingFlags{fpscr, fpscr, t.WideConst(0), t.WideConst(0)}
	}
	return &t.flags
}

// carefulSingles computes in double precision, which holds any of the SPU's numbers. Truncating
// to that and then to single precision is the same as truncating once.
func (t *translator) carefulSingles(op isa.Op) ir.Value {
	t.enterMode(native.SingleMode)
	a, b := t.widened(t.ra()), t.widened(t.rb(words))
	switch op {
	case isa.FA:
		return t.narrowed(t.Wide(x86.ADDPD, 0, a, b))
	case isa.FS:
		return t.narrowed(t.Wide(x86.SUBPD, 0, a, b))
	case isa.FM:
		return t.narrowed(t.Wide(x86.MULPD, 0, a, b))
	case isa.FMA:
		return t.narrowed(t.Wide(x86.FMADD231PD, 0, t.widened(t.rc()), a, b))
	case isa.FMS:
		return t.narrowed(t.Wide(x86.FMSUB231PD, 0, t.widened(t.rc()), a, b))
	}
	return t.narrowed(t.Wide(x86.FNMADD231PD, 0, t.widened(t.rc()), a, b))
}

// widened returns four singles as doubles, and flags those that IEEE would read differently.
func (t *translator) widened(a ir.Value) ir.Value {
	if t.about(a).wide == 0 {
		magnitude := t.masked(a, singleSign-1)
		denormal := t.Op(x86.PANDN, t.exceeds(magnitude, singleFraction), t.exceeds(magnitude, 0))
		f := t.pendingFlags()
		f.before = t.OrMasked(f.before, t.Op(x86.POR, denormal, t.exceeds(magnitude, 255<<23-1)), t.words(singleDiffers))

		spread := t.Wide(x86.PSLLQI, extraBits, t.Wide(x86.PMOVSXDQ, 0, t.withoutDenormals(a)))
		unbiased := t.Wide(x86.PAND, 0, spread, t.WideConst(1<<63|1<<60-1))
		wide := t.Wide(x86.MULPD, 0, unbiased, t.WideConst((1023+extraBias)<<52))
		t.about(a).wide = wide
	}
	return t.about(a).wide
}

// The controls of shufps that take the low or the high word of each double.
const lowWords, highWords = 0x88, 0xdd

func (t *translator) packed(wide ir.Value, pick uint8) ir.Value {
	return t.OpImm(x86.SHUFPS, pick, wide, t.Wide(x86.EXTRACTI128, 1, wide))
}

// narrowed truncates four doubles to singles, and raises their flags. The next operation takes
// the same numbers as doubles, so the singles are computed only if something else needs them.
func (t *translator) narrowed(exact ir.Value) ir.Value {
	truncated := t.Wide(x86.PAND, 0, exact, t.WideConst(doubleSign-1<<extraBits))
	normal := t.Wide(x86.PCMPGTQ, 0, truncated, t.WideConst(leastSingle-1))
	clamped := t.Wide(x86.MINPD, 0, truncated, t.WideConst(beyondSingles-1<<extraBits))
	wide := t.Wide(x86.PAND, 0, t.WideOrMasked(clamped, exact, t.WideConst(doubleSign)), normal)

	f := t.pendingFlags()
	f.largest = t.Wide(x86.PMAXSD, 0, f.largest, truncated) // only the high words count
	f.tiny = t.Wide(x86.POR, 0, f.tiny, t.Wide(x86.PANDN, 0, normal, truncated))
	largest := t.packed(f.largest, highWords)
	f.after = t.OrMasked(f.before, t.exceeds(t.packed(f.tiny, highWords), 0), t.words(singleUnderflow|singleDiffers))
	f.after = t.OrMasked(f.after, t.exceeds(largest, (beyondSingles-1<<52)>>32-1), t.words(singleDiffers))
	f.after = t.OrMasked(f.after, t.exceeds(largest, beyondSingles>>32-1), t.words(singleOverflow))
	t.regs[ir.FPSCR] = f.after

	// With the exponent's bias taken off, a double has a single's bits around a gap.
	unbiased := t.Wide(x86.MULPD, 0, wide, t.WideConst((1023-extraBias)<<52))
	v := t.OrMasked(t.packed(t.Wide(x86.PSRLQI, extraBits, unbiased), lowWords), t.packed(wide, highWords), t.words(singleSign))
	t.about(v).wide, t.about(v).isSum = wide, true
	return v
}
