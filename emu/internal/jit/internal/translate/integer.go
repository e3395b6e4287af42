package translate

import (
	"github.com/spukit/spukit/emu/internal/jit/internal/ir"
	"github.com/spukit/spukit/emu/internal/jit/internal/x86"
	"github.com/spukit/spukit/isa"
)

// compute returns the result of an instruction that neither branches nor uses local store.
// The groups are those of the manual; each gives none for an instruction of another.
func (t *translator) compute() ir.Value {
	for _, group := range [...]func(*translator, isa.Op) ir.Value{
		(*translator).arithmetic, (*translator).logical, (*translator).constant, (*translator).shuffle,
		(*translator).shift, (*translator).compare, (*translator).single, (*translator).double,
		(*translator).product, (*translator).bits,
	} {
		if v := group(t, t.inst.Op()); v != 0 {
			return v
		}
	}
	return t.words(0) // mfspr
}

func (t *translator) constant(op isa.Op) ir.Value {
	switch op {
	case isa.IL, isa.ILA:
		return t.rb(words)
	case isa.ILH:
		return t.rb(halves)
	case isa.ILHU:
		return t.words(uint32(t.inst.Imm()) << 16)
	case isa.IOHL:
		return t.or(t.rt(), t.rb(words))
	case isa.FSMBI:
		set := int(t.inst.Imm())
		return t.Const(ir.Each(func(i int) int { return -(set >> i & 1) }).Quad())
	}
	return 0
}

// both does an operation on the words of two vectors, and on their preferred words.
func (t *translator) both(vector x86.Op, integer x86.Arith, a, b ir.Value) ir.Value {
	return t.withWord(t.Op(vector, a, b), t.Arith(integer, t.word(a), t.word(b)))
}

func (t *translator) add(a, b ir.Value) ir.Value      { return t.both(x86.PADDD, x86.Add, a, b) }
func (t *translator) subtract(a, b ir.Value) ir.Value { return t.both(x86.PSUBD, x86.Sub, a, b) }
func (t *translator) or(a, b ir.Value) ir.Value       { return t.both(x86.POR, x86.Or, a, b) }
func (t *translator) xor(a, b ir.Value) ir.Value      { return t.both(x86.PXOR, x86.Xor, a, b) }
func (t *translator) not(a ir.Value) ir.Value         { return t.xor(a, t.words(^uint32(0))) }

// and knows the idiom that reads one byte of local store: load, rotate, mask.
func (t *translator) and(a, b ir.Value) ir.Value {
	mask, known := t.IntConstant(t.word(b))
	if s, ok := t.sourceOf(a); ok && known && mask&^0xff == 0 {
		return t.withWord(t.Op(x86.PAND, a, b), t.Mask(t.LoadInt(x86.ZeroByte, t.byteOf(s, 3)), mask|^0xff))
	}
	return t.both(x86.PAND, x86.And, a, b)
}

// andNot returns a &^ b.
func (t *translator) andNot(a, b ir.Value) ir.Value {
	return t.withWord(t.Op(x86.PANDN, b, a), t.Arith(x86.And, t.word(a), t.Arith(x86.Xor, t.word(b), t.Int(-1))))
}

func (t *translator) masked(a ir.Value, mask uint32) ir.Value { return t.and(a, t.words(mask)) }

func (t *translator) arithmetic(op isa.Op) ir.Value {
	switch op {
	case isa.A, isa.AI:
		return t.add(t.ra(), t.rb(words))
	case isa.SF, isa.SFI:
		return t.subtract(t.rb(words), t.ra())
	case isa.AH, isa.AHI:
		return t.Op(x86.PADDW, t.ra(), t.rb(halves))
	case isa.SFH, isa.SFHI:
		return t.Op(x86.PSUBW, t.rb(halves), t.ra())
	case isa.ADDX:
		return t.addExtended(t.ra(), t.rb(words), t.rt())
	case isa.SFX:
		return t.addExtended(t.not(t.ra()), t.rb(words), t.rt())
	case isa.CG:
		return t.carry(t.ra(), t.rb(words), t.words(0))
	case isa.CGX:
		return t.carry(t.ra(), t.rb(words), t.rt())
	case isa.BG:
		return t.carry(t.not(t.ra()), t.rb(words), t.words(1))
	case isa.BGX:
		return t.carry(t.not(t.ra()), t.rb(words), t.rt())
	}
	return 0
}

func (t *translator) addExtended(a, b, carryIn ir.Value) ir.Value {
	return t.add(t.add(a, b), t.masked(carryIn, 1))
}

func (t *translator) carry(a, b, carryIn ir.Value) ir.Value {
	out := t.Select(t.xor(a, b), t.not(t.addExtended(a, b, carryIn)), a)
	return t.shiftWords(x86.Shr, out, 31)
}

func (t *translator) logical(op isa.Op) ir.Value {
	switch op {
	case isa.AND, isa.ANDI:
		return t.and(t.ra(), t.rb(words))
	case isa.ANDHI:
		return t.and(t.ra(), t.rb(halves))
	case isa.ANDBI:
		return t.and(t.ra(), t.rb(bytes))
	case isa.OR, isa.ORI:
		return t.or(t.ra(), t.rb(words))
	case isa.ORHI:
		return t.or(t.ra(), t.rb(halves))
	case isa.ORBI:
		return t.or(t.ra(), t.rb(bytes))
	case isa.XOR, isa.XORI:
		return t.xor(t.ra(), t.rb(words))
	case isa.XORHI:
		return t.xor(t.ra(), t.rb(halves))
	case isa.XORBI:
		return t.xor(t.ra(), t.rb(bytes))
	case isa.ANDC:
		return t.andNot(t.ra(), t.rb(words))
	case isa.ORC:
		return t.or(t.ra(), t.not(t.rb(words)))
	case isa.NAND:
		return t.not(t.and(t.ra(), t.rb(words)))
	case isa.NOR:
		return t.not(t.or(t.ra(), t.rb(words)))
	case isa.EQV:
		return t.not(t.xor(t.ra(), t.rb(words)))
	case isa.SELB:
		a, b, mask := t.ra(), t.rb(words), t.rc()
		changes := t.Arith(x86.And, t.Arith(x86.Xor, t.word(a), t.word(b)), t.word(mask))
		return t.withWord(t.Select(mask, b, a), t.Arith(x86.Xor, t.word(a), changes))
	case isa.ORX:
		a := t.ra()
		a = t.Op(x86.POR, a, t.rotateBytes(a, 8))
		return t.Op(x86.PAND, t.Op(x86.POR, a, t.rotateBytes(a, 4)), t.Const(isa.Scalar(^uint32(0))))
	}
	return 0
}

func (t *translator) product(op isa.Op) ir.Value {
	upper := func(a ir.Value) ir.Value { return t.shiftWords(x86.Shr, a, 16) }
	switch op {
	case isa.MPY, isa.MPYI:
		return t.multiply(t.ra(), t.rb(words))
	case isa.MPYU, isa.MPYUI:
		return t.both(x86.PMULLD, x86.Mul, t.masked(t.ra(), 0xffff), t.masked(t.rb(words), 0xffff))
	case isa.MPYA:
		return t.add(t.multiply(t.ra(), t.rb(words)), t.rc())
	case isa.MPYH:
		a, b := t.ra(), t.rb(words)
		return t.withWord(t.Op(x86.PMULLW, a, t.shiftWords(x86.Shl, b, 16)), t.Arith(x86.Mul, t.Mask(t.word(a), -1<<16), t.word(b)))
	case isa.MPYS:
		return t.shiftWords(x86.Sar, t.multiply(t.ra(), t.rb(words)), 16)
	case isa.MPYHH:
		return t.Op(x86.PMADDWD, t.ra(), t.masked(t.rb(words), 0xffff0000))
	case isa.MPYHHA:
		return t.add(t.Op(x86.PMADDWD, t.ra(), t.masked(t.rb(words), 0xffff0000)), t.rt())
	case isa.MPYHHU:
		return t.both(x86.PMULLD, x86.Mul, upper(t.ra()), upper(t.rb(words)))
	case isa.MPYHHAU:
		return t.add(t.both(x86.PMULLD, x86.Mul, upper(t.ra()), upper(t.rb(words))), t.rt())
	}
	return 0
}

// multiply gives the signed products of the lower halves.
func (t *translator) multiply(a, b ir.Value) ir.Value {
	return t.withWord(t.Op(x86.PMADDWD, a, t.masked(b, 0xffff)), t.Arith(x86.Mul, t.SignedHalf(t.word(a)), t.SignedHalf(t.word(b))))
}

// comparisons gives each compare's condition and the size of its elements.
var comparisons = [isa.NumOps]struct {
	condition x86.Cond
	size      int
}{
	isa.CEQ: {x86.Equal, words}, isa.CEQI: {x86.Equal, words},
	isa.CEQH: {x86.Equal, halves}, isa.CEQHI: {x86.Equal, halves},
	isa.CEQB: {x86.Equal, bytes}, isa.CEQBI: {x86.Equal, bytes},
	isa.CGT: {x86.Greater, words}, isa.CGTI: {x86.Greater, words},
	isa.CGTH: {x86.Greater, halves}, isa.CGTHI: {x86.Greater, halves},
	isa.CGTB: {x86.Greater, bytes}, isa.CGTBI: {x86.Greater, bytes},
	isa.CLGT: {x86.Above, words}, isa.CLGTI: {x86.Above, words},
	isa.CLGTH: {x86.Above, halves}, isa.CLGTHI: {x86.Above, halves},
	isa.CLGTB: {x86.Above, bytes}, isa.CLGTBI: {x86.Above, bytes},
}

func (t *translator) compare(op isa.Op) ir.Value {
	condition, size := comparisons[op].condition, comparisons[op].size
	if size == 0 {
		return 0
	}
	a, b := t.ra(), t.rb(size)
	var word ir.Value
	if size == words {
		word = t.Compare(condition, t.word(a), t.word(b))
	}
	first := x86.PCMPGTB
	switch condition {
	case x86.Equal:
		first = x86.PCMPEQB
	case x86.Above:
		signs := t.splat(size, 1<<(8*size-1))
		a, b = t.Op(x86.PXOR, a, signs), t.Op(x86.PXOR, b, signs)
	}
	return t.withWord(t.Op(first+x86.Op(size/2), a, b), word)
}

// bits is the instructions that count, gather, spread and extend bits, and those on bytes.
func (t *translator) bits(op isa.Op) ir.Value {
	switch op {
	case isa.CLZ:
		return t.leadingZeros(t.ra())
	case isa.CNTB:
		counts := t.Const(ir.Bytes{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4}.Quad())
		low, high := t.masked(t.ra(), 0x0f0f0f0f), t.highNibbles(t.ra())
		return t.Op(x86.PADDB, t.Op(x86.PSHUFB, counts, low), t.Op(x86.PSHUFB, counts, high))
	case isa.FSMB:
		return t.spread(bytes)
	case isa.FSMH:
		return t.spread(halves)
	case isa.FSM:
		return t.spread(words)
	case isa.GBB:
		return t.scalar(t.Op(x86.PMOVMSKB, t.OpImm(x86.PSLLWI, 7, t.ra())))
	case isa.GBH:
		return t.scalar(t.Op(x86.PMOVMSKB, t.Op(x86.PACKSSWB, t.OpImm(x86.PSLLWI, 15, t.ra()), t.words(0))))
	case isa.GB:
		return t.scalar(t.Op(x86.MOVMSKPS, t.OpImm(x86.PSLLDI, 31, t.ra())))
	case isa.AVGB:
		return t.Op(x86.PAVGB, t.ra(), t.rb(bytes))
	case isa.ABSDB:
		return t.Op(x86.PSUBB, t.Op(x86.PMAXUB, t.ra(), t.rb(bytes)), t.Op(x86.PMINUB, t.ra(), t.rb(bytes)))
	case isa.SUMB:
		sums := func(a ir.Value) ir.Value {
			return t.Op(x86.PMADDWD, t.Op(x86.PMADDUBSW, a, t.splat(bytes, 1)), t.splat(halves, 1))
		}
		return t.or(sums(t.ra()), t.shiftWords(x86.Shl, sums(t.rb(bytes)), 16))
	case isa.XSBH:
		return t.OpImm(x86.PSRAWI, 8, t.OpImm(x86.PSLLWI, 8, t.ra()))
	case isa.XSHW:
		return t.shiftWords(x86.Sar, t.shiftWords(x86.Shl, t.ra(), 16), 16)
	case isa.XSWD:
		return t.Op(x86.PMULDQ, t.ra(), t.words(1))
	}
	return 0
}

func (t *translator) highNibbles(a ir.Value) ir.Value {
	return t.masked(t.OpImm(x86.PSRLWI, 4, a), 0x0f0f0f0f)
}

// spread fills each element of a size with one of the low bits of ra's preferred word.
func (t *translator) spread(size int) ir.Value {
	holders := t.Shuffle(t.ra(), ir.Each(func(i int) int { return 12 + i/size/8 }))
	bits := t.Const(ir.Each(func(i int) int { return 1 << (i / size % 8) }).Quad())
	return t.Op(x86.PCMPEQB, t.Op(x86.PAND, holders, bits), bits)
}

// leadingZeros reads, without AVX-512, the exponents of two parts that convert to singles exactly.
func (t *translator) leadingZeros(a ir.Value) ir.Value {
	if t.Options.AVX512 {
		return t.Op(x86.PLZCNTD, a)
	}
	exponent := func(part ir.Value) ir.Value { return t.shiftWords(x86.Shr, t.Op(x86.CVTDQ2PS, part), 23) }
	high := t.add(exponent(t.shiftWords(x86.Shr, a, 8)), t.words(8))
	top := t.Op(x86.PMAXSD, high, exponent(t.masked(a, 0xff)))
	return t.Op(x86.PMINSD, t.subtract(t.words(127+31), top), t.words(32))
}
