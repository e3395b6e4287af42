package spu

import (
	"github.com/spukit/spukit/isa"
)

// semantics says what each instruction does, apart from those that branch, hint, stop or use a
// channel. It has an entry for every uint8, which spares the run loop a bounds check.
var semantics = [256]func(c *Core, in *decoded){
	// Loads and stores. The decoder has made relative addresses absolute.
	isa.LQD:  func(c *Core, in *decoded) { c.load(in, c.displaced(in)) },
	isa.LQX:  func(c *Core, in *decoded) { c.load(in, c.indexed(in)) },
	isa.LQA:  func(c *Core, in *decoded) { c.load(in, uint32(in.imm)) },
	isa.LQR:  func(c *Core, in *decoded) { c.load(in, uint32(in.imm)) },
	isa.STQD: func(c *Core, in *decoded) { c.store(in, c.displaced(in)) },
	isa.STQX: func(c *Core, in *decoded) { c.store(in, c.indexed(in)) },
	isa.STQA: func(c *Core, in *decoded) { c.store(in, uint32(in.imm)) },
	isa.STQR: func(c *Core, in *decoded) { c.store(in, uint32(in.imm)) },
	isa.CBD:  func(c *Core, in *decoded) { c.set(in, insertControl(c.displaced(in), 1)) },
	isa.CBX:  func(c *Core, in *decoded) { c.set(in, insertControl(c.indexed(in), 1)) },
	isa.CHD:  func(c *Core, in *decoded) { c.set(in, insertControl(c.displaced(in), 2)) },
	isa.CHX:  func(c *Core, in *decoded) { c.set(in, insertControl(c.indexed(in), 2)) },
	isa.CWD:  func(c *Core, in *decoded) { c.set(in, insertControl(c.displaced(in), 4)) },
	isa.CWX:  func(c *Core, in *decoded) { c.set(in, insertControl(c.indexed(in), 4)) },
	isa.CDD:  func(c *Core, in *decoded) { c.set(in, insertControl(c.displaced(in), 8)) },
	isa.CDX:  func(c *Core, in *decoded) { c.set(in, insertControl(c.indexed(in), 8)) },

	// Constants.
	isa.ILH:   func(c *Core, in *decoded) { c.set(in, in.halves()) },
	isa.ILHU:  func(c *Core, in *decoded) { c.set(in, isa.Splat(uint32(in.imm)<<16)) },
	isa.IL:    func(c *Core, in *decoded) { c.set(in, in.words()) },
	isa.ILA:   func(c *Core, in *decoded) { c.set(in, in.words()) },
	isa.IOHL:  func(c *Core, in *decoded) { c.set(in, or(c.rt(in), in.words())) },
	isa.FSMBI: func(c *Core, in *decoded) { c.set(in, byteMask(uint32(in.imm))) },

	// Integer and logical.
	isa.AH:    func(c *Core, in *decoded) { c.set(in, sum(c.ra(in), c.rb(in), halfTops)) },
	isa.AHI:   func(c *Core, in *decoded) { c.set(in, sum(c.ra(in), in.halves(), halfTops)) },
	isa.A:     func(c *Core, in *decoded) { c.set(in, sum(c.ra(in), c.rb(in), wordTops)) },
	isa.AI:    func(c *Core, in *decoded) { c.set(in, sum(c.ra(in), in.words(), wordTops)) },
	isa.SFH:   func(c *Core, in *decoded) { c.set(in, difference(c.rb(in), c.ra(in), halfTops)) },
	isa.SFHI:  func(c *Core, in *decoded) { c.set(in, difference(in.halves(), c.ra(in), halfTops)) },
	isa.SF:    func(c *Core, in *decoded) { c.set(in, difference(c.rb(in), c.ra(in), wordTops)) },
	isa.SFI:   func(c *Core, in *decoded) { c.set(in, difference(in.words(), c.ra(in), wordTops)) },
	isa.ADDX:  func(c *Core, in *decoded) { c.set(in, addExtended(c.ra(in), c.rb(in), c.rt(in))) },
	isa.CG:    func(c *Core, in *decoded) { c.set(in, carry(c.ra(in), c.rb(in), Quad{})) },
	isa.CGX:   func(c *Core, in *decoded) { c.set(in, carry(c.ra(in), c.rb(in), c.rt(in))) },
	isa.SFX:   func(c *Core, in *decoded) { c.set(in, addExtended(not(c.ra(in)), c.rb(in), c.rt(in))) },
	isa.BG:    func(c *Core, in *decoded) { c.set(in, carry(not(c.ra(in)), c.rb(in), isa.Splat(1))) },
	isa.BGX:   func(c *Core, in *decoded) { c.set(in, carry(not(c.ra(in)), c.rb(in), c.rt(in))) },
	isa.MPY:   func(c *Core, in *decoded) { c.set(in, multiply(c.ra(in), c.rb(in))) },
	isa.MPYU:  func(c *Core, in *decoded) { c.set(in, multiplyUnsigned(c.ra(in), c.rb(in))) },
	isa.MPYI:  func(c *Core, in *decoded) { c.set(in, multiply(c.ra(in), in.words())) },
	isa.MPYUI: func(c *Core, in *decoded) { c.set(in, multiplyUnsigned(c.ra(in), in.words())) },
	isa.MPYA:  func(c *Core, in *decoded) { c.set(in, sum(multiply(c.ra(in), c.rb(in)), c.rc(in), wordTops)) },
	isa.MPYH:  func(c *Core, in *decoded) { c.set(in, shiftLeftWords(multiplyUnsigned(upper(c.ra(in)), c.rb(in)), 16)) },
	isa.MPYS:  func(c *Core, in *decoded) { c.set(in, shiftSignedWords(multiply(c.ra(in), c.rb(in)), 16)) },
	isa.MPYHH: func(c *Core, in *decoded) { c.set(in, multiply(upper(c.ra(in)), upper(c.rb(in)))) },
	isa.MPYHHA: func(c *Core, in *decoded) {
		c.set(in, sum(multiply(upper(c.ra(in)), upper(c.rb(in))), c.rt(in), wordTops))
	},
	isa.MPYHHU: func(c *Core, in *decoded) { c.set(in, multiplyUnsigned(upper(c.ra(in)), upper(c.rb(in)))) },
	isa.MPYHHAU: func(c *Core, in *decoded) {
		c.set(in, sum(multiplyUnsigned(upper(c.ra(in)), upper(c.rb(in))), c.rt(in), wordTops))
	},
	isa.CLZ:   func(c *Core, in *decoded) { c.set(in, leadingZeros(c.ra(in))) },
	isa.CNTB:  func(c *Core, in *decoded) { c.set(in, countOnes(c.ra(in))) },
	isa.FSMB:  func(c *Core, in *decoded) { c.set(in, byteMask(c.ra(in).Preferred())) },
	isa.FSMH:  func(c *Core, in *decoded) { c.set(in, mask(c.ra(in).Preferred(), 16)) },
	isa.FSM:   func(c *Core, in *decoded) { c.set(in, mask(c.ra(in).Preferred(), 32)) },
	isa.GBB:   func(c *Core, in *decoded) { c.set(in, gather(c.ra(in), 8)) },
	isa.GBH:   func(c *Core, in *decoded) { c.set(in, gather(c.ra(in), 16)) },
	isa.GB:    func(c *Core, in *decoded) { c.set(in, gather(c.ra(in), 32)) },
	isa.AVGB:  func(c *Core, in *decoded) { c.set(in, averageBytes(c.ra(in), c.rb(in))) },
	isa.ABSDB: func(c *Core, in *decoded) { c.set(in, byteDistances(c.ra(in), c.rb(in))) },
	isa.SUMB:  func(c *Core, in *decoded) { c.set(in, sumBytes(c.ra(in), c.rb(in))) },
	isa.XSBH:  func(c *Core, in *decoded) { c.set(in, extendSign(c.ra(in), everyHalf, 8)) },
	isa.XSHW:  func(c *Core, in *decoded) { c.set(in, extendSign(c.ra(in), everyWord, 16)) },
	isa.XSWD:  func(c *Core, in *decoded) { c.set(in, extendSign(c.ra(in), 1, 32)) },
	isa.AND:   func(c *Core, in *decoded) { c.set(in, and(c.ra(in), c.rb(in))) },
	isa.ANDC:  func(c *Core, in *decoded) { c.set(in, and(c.ra(in), not(c.rb(in)))) },
	isa.ANDBI: func(c *Core, in *decoded) { c.set(in, and(c.ra(in), in.bytes())) },
	isa.ANDHI: func(c *Core, in *decoded) { c.set(in, and(c.ra(in), in.halves())) },
	isa.ANDI:  func(c *Core, in *decoded) { c.set(in, and(c.ra(in), in.words())) },
	isa.OR:    func(c *Core, in *decoded) { c.set(in, or(c.ra(in), c.rb(in))) },
	isa.ORC:   func(c *Core, in *decoded) { c.set(in, or(c.ra(in), not(c.rb(in)))) },
	isa.ORBI:  func(c *Core, in *decoded) { c.set(in, or(c.ra(in), in.bytes())) },
	isa.ORHI:  func(c *Core, in *decoded) { c.set(in, or(c.ra(in), in.halves())) },
	isa.ORI:   func(c *Core, in *decoded) { c.set(in, or(c.ra(in), in.words())) },
	isa.XOR:   func(c *Core, in *decoded) { c.set(in, xor(c.ra(in), c.rb(in))) },
	isa.XORBI: func(c *Core, in *decoded) { c.set(in, xor(c.ra(in), in.bytes())) },
	isa.XORHI: func(c *Core, in *decoded) { c.set(in, xor(c.ra(in), in.halves())) },
	isa.XORI:  func(c *Core, in *decoded) { c.set(in, xor(c.ra(in), in.words())) },
	isa.ORX:   func(c *Core, in *decoded) { c.set(in, orAcross(c.ra(in))) },
	isa.NAND:  func(c *Core, in *decoded) { c.set(in, not(and(c.ra(in), c.rb(in)))) },
	isa.NOR:   func(c *Core, in *decoded) { c.set(in, not(or(c.ra(in), c.rb(in)))) },
	isa.EQV:   func(c *Core, in *decoded) { c.set(in, not(xor(c.ra(in), c.rb(in)))) },
	isa.SELB:  func(c *Core, in *decoded) { c.set(in, selectBits(c.ra(in), c.rb(in), c.rc(in))) },
	isa.SHUFB: func(c *Core, in *decoded) { c.set(in, c.shuffler.shuffle(c.ra(in), c.rb(in), c.rc(in))) },

	// Shifts and rotates. The "rotate and mask" instructions are right shifts by the negated count.
	isa.SHLH:      func(c *Core, in *decoded) { c.set(in, halves(c.ra(in), c.rb(in), shiftLeftHalf)) },
	isa.SHLHI:     func(c *Core, in *decoded) { c.set(in, halves(c.ra(in), in.halves(), shiftLeftHalf)) },
	isa.ROTH:      func(c *Core, in *decoded) { c.set(in, halves(c.ra(in), c.rb(in), rotateHalf)) },
	isa.ROTHI:     func(c *Core, in *decoded) { c.set(in, halves(c.ra(in), in.halves(), rotateHalf)) },
	isa.ROTHM:     func(c *Core, in *decoded) { c.set(in, halves(c.ra(in), c.rb(in), shiftRightHalf)) },
	isa.ROTHMI:    func(c *Core, in *decoded) { c.set(in, halves(c.ra(in), in.halves(), shiftRightHalf)) },
	isa.ROTMAH:    func(c *Core, in *decoded) { c.set(in, halves(c.ra(in), c.rb(in), shiftSignedHalf)) },
	isa.ROTMAHI:   func(c *Core, in *decoded) { c.set(in, halves(c.ra(in), in.halves(), shiftSignedHalf)) },
	isa.SHL:       func(c *Core, in *decoded) { c.set(in, words(c.ra(in), c.rb(in), shiftLeftWord)) },
	isa.SHLI:      func(c *Core, in *decoded) { c.set(in, shiftLeftWords(c.ra(in), uint32(in.imm)&63)) },
	isa.ROT:       func(c *Core, in *decoded) { c.set(in, words(c.ra(in), c.rb(in), rotateWord)) },
	isa.ROTI:      func(c *Core, in *decoded) { c.set(in, rotateWords(c.ra(in), uint32(in.imm))) },
	isa.ROTM:      func(c *Core, in *decoded) { c.set(in, words(c.ra(in), c.rb(in), shiftRightWord)) },
	isa.ROTMI:     func(c *Core, in *decoded) { c.set(in, shiftRightWords(c.ra(in), -uint32(in.imm)&63)) },
	isa.ROTMA:     func(c *Core, in *decoded) { c.set(in, words(c.ra(in), c.rb(in), shiftSignedWord)) },
	isa.ROTMAI:    func(c *Core, in *decoded) { c.set(in, shiftSignedWords(c.ra(in), -uint32(in.imm)&63)) },
	isa.SHLQBI:    func(c *Core, in *decoded) { c.set(in, shiftLeft(c.ra(in), c.rb(in).Preferred()&7)) },
	isa.SHLQBII:   func(c *Core, in *decoded) { c.set(in, shiftLeft(c.ra(in), uint32(in.imm)&7)) },
	isa.SHLQBY:    func(c *Core, in *decoded) { c.set(in, shiftLeft(c.ra(in), c.rb(in).Preferred()&31*8)) },
	isa.SHLQBYI:   func(c *Core, in *decoded) { c.set(in, shiftLeft(c.ra(in), uint32(in.imm)&31*8)) },
	isa.SHLQBYBI:  func(c *Core, in *decoded) { c.set(in, shiftLeft(c.ra(in), (c.rb(in).Preferred()>>3)&31*8)) },
	isa.ROTQBI:    func(c *Core, in *decoded) { c.set(in, rotate(c.ra(in), c.rb(in).Preferred()&7)) },
	isa.ROTQBII:   func(c *Core, in *decoded) { c.set(in, rotate(c.ra(in), uint32(in.imm)&7)) },
	isa.ROTQBY:    func(c *Core, in *decoded) { c.set(in, rotate(c.ra(in), c.rb(in).Preferred()&15*8)) },
	isa.ROTQBYI:   func(c *Core, in *decoded) { c.set(in, rotate(c.ra(in), uint32(in.imm)&15*8)) },
	isa.ROTQBYBI:  func(c *Core, in *decoded) { c.set(in, rotate(c.ra(in), (c.rb(in).Preferred()>>3)&15*8)) },
	isa.ROTQMBI:   func(c *Core, in *decoded) { c.set(in, shiftRight(c.ra(in), -c.rb(in).Preferred()&7)) },
	isa.ROTQMBII:  func(c *Core, in *decoded) { c.set(in, shiftRight(c.ra(in), -uint32(in.imm)&7)) },
	isa.ROTQMBY:   func(c *Core, in *decoded) { c.set(in, shiftRight(c.ra(in), -c.rb(in).Preferred()&31*8)) },
	isa.ROTQMBYI:  func(c *Core, in *decoded) { c.set(in, shiftRight(c.ra(in), -uint32(in.imm)&31*8)) },
	isa.ROTQMBYBI: func(c *Core, in *decoded) { c.set(in, shiftRight(c.ra(in), -(c.rb(in).Preferred()>>3)&31*8)) },

	// Compares.
	isa.CEQB:   func(c *Core, in *decoded) { c.set(in, equal(c.ra(in), c.rb(in), byteTops, 8)) },
	isa.CEQBI:  func(c *Core, in *decoded) { c.set(in, equal(c.ra(in), in.bytes(), byteTops, 8)) },
	isa.CEQH:   func(c *Core, in *decoded) { c.set(in, equal(c.ra(in), c.rb(in), halfTops, 16)) },
	isa.CEQHI:  func(c *Core, in *decoded) { c.set(in, equal(c.ra(in), in.halves(), halfTops, 16)) },
	isa.CEQ:    func(c *Core, in *decoded) { c.set(in, equal(c.ra(in), c.rb(in), wordTops, 32)) },
	isa.CEQI:   func(c *Core, in *decoded) { c.set(in, equal(c.ra(in), in.words(), wordTops, 32)) },
	isa.CGTB:   func(c *Core, in *decoded) { c.set(in, greater(c.ra(in), c.rb(in), byteTops, 8)) },
	isa.CGTBI:  func(c *Core, in *decoded) { c.set(in, greater(c.ra(in), in.bytes(), byteTops, 8)) },
	isa.CGTH:   func(c *Core, in *decoded) { c.set(in, greater(c.ra(in), c.rb(in), halfTops, 16)) },
	isa.CGTHI:  func(c *Core, in *decoded) { c.set(in, greater(c.ra(in), in.halves(), halfTops, 16)) },
	isa.CGT:    func(c *Core, in *decoded) { c.set(in, greater(c.ra(in), c.rb(in), wordTops, 32)) },
	isa.CGTI:   func(c *Core, in *decoded) { c.set(in, greater(c.ra(in), in.words(), wordTops, 32)) },
	isa.CLGTB:  func(c *Core, in *decoded) { c.set(in, greaterUnsigned(c.ra(in), c.rb(in), byteTops, 8)) },
	isa.CLGTBI: func(c *Core, in *decoded) { c.set(in, greaterUnsigned(c.ra(in), in.bytes(), byteTops, 8)) },
	isa.CLGTH:  func(c *Core, in *decoded) { c.set(in, greaterUnsigned(c.ra(in), c.rb(in), halfTops, 16)) },
	isa.CLGTHI: func(c *Core, in *decoded) { c.set(in, greaterUnsigned(c.ra(in), in.halves(), halfTops, 16)) },
	isa.CLGT:   func(c *Core, in *decoded) { c.set(in, greaterUnsigned(c.ra(in), c.rb(in), wordTops, 32)) },
	isa.CLGTI:  func(c *Core, in *decoded) { c.set(in, greaterUnsigned(c.ra(in), in.words(), wordTops, 32)) },

	// Single precision.
	isa.FA: func(c *Core, in *decoded) { c.set(in, c.multiplyAdd(c.ra(in), isa.Splat(singleOne), c.rb(in))) },
	isa.FS: func(c *Core, in *decoded) {
		c.set(in, c.multiplyAdd(c.ra(in), isa.Splat(singleOne), negateSingles(c.rb(in))))
	},
	isa.FM:      func(c *Core, in *decoded) { c.set(in, c.multiplyAdd(c.ra(in), c.rb(in), Quad{})) },
	isa.FMA:     func(c *Core, in *decoded) { c.set(in, c.multiplyAdd(c.ra(in), c.rb(in), c.rc(in))) },
	isa.FMS:     func(c *Core, in *decoded) { c.set(in, c.multiplyAdd(c.ra(in), c.rb(in), negateSingles(c.rc(in)))) },
	isa.FNMS:    func(c *Core, in *decoded) { c.set(in, c.multiplyAdd(negateSingles(c.ra(in)), c.rb(in), c.rc(in))) },
	isa.FREST:   func(c *Core, in *decoded) { c.set(in, c.estimate(c.ra(in), reciprocalEstimate)) },
	isa.FRSQEST: func(c *Core, in *decoded) { c.set(in, c.estimate(c.ra(in), rootEstimate)) },
	isa.FI:      func(c *Core, in *decoded) { c.set(in, words(c.ra(in), c.rb(in), interpolate)) },
	isa.CSFLT:   func(c *Core, in *decoded) { c.set(in, c.fromIntegers(c.ra(in), in.imm, signed)) },
	isa.CUFLT:   func(c *Core, in *decoded) { c.set(in, c.fromIntegers(c.ra(in), in.imm, unsigned)) },
	isa.CFLTS:   func(c *Core, in *decoded) { c.set(in, toIntegers(c.ra(in), in.imm, signed)) },
	isa.CFLTU:   func(c *Core, in *decoded) { c.set(in, toIntegers(c.ra(in), in.imm, unsigned)) },
	isa.FCEQ:    func(c *Core, in *decoded) { c.set(in, equalSingles(c.ra(in), c.rb(in))) },
	isa.FCMEQ: func(c *Core, in *decoded) {
		c.set(in, equalSingles(singleMagnitudes(c.ra(in)), singleMagnitudes(c.rb(in))))
	},
	isa.FCGT: func(c *Core, in *decoded) { c.set(in, greaterSingles(c.ra(in), c.rb(in))) },
	isa.FCMGT: func(c *Core, in *decoded) {
		c.set(in, greaterSingles(singleMagnitudes(c.ra(in)), singleMagnitudes(c.rb(in))))
	},

	// Double precision.
	isa.DFA:   func(c *Core, in *decoded) { c.set(in, c.doubles(c.ra(in), repeat(doubleOne), c.rb(in), 0)) },
	isa.DFS:   func(c *Core, in *decoded) { c.set(in, c.doubles(c.ra(in), repeat(doubleOne), c.rb(in), negateAddend)) },
	isa.DFM:   func(c *Core, in *decoded) { c.set(in, c.doubles(c.ra(in), c.rb(in), Quad{}, noAddend)) },
	isa.DFMA:  func(c *Core, in *decoded) { c.set(in, c.doubles(c.ra(in), c.rb(in), c.rt(in), 0)) },
	isa.DFMS:  func(c *Core, in *decoded) { c.set(in, c.doubles(c.ra(in), c.rb(in), c.rt(in), negateAddend)) },
	isa.DFNMA: func(c *Core, in *decoded) { c.set(in, c.doubles(c.ra(in), c.rb(in), c.rt(in), negateResult)) },
	isa.DFNMS: func(c *Core, in *decoded) {
		c.set(in, c.doubles(c.ra(in), c.rb(in), c.rt(in), negateAddend|negateResult))
	},
	isa.FRDS:  func(c *Core, in *decoded) { c.set(in, c.convert(c.ra(in), doubleUnit.narrow)) },
	isa.FESD:  func(c *Core, in *decoded) { c.set(in, c.convert(c.ra(in), doubleUnit.widen)) },
	isa.DFCEQ: func(c *Core, in *decoded) { c.set(in, equalDoubles(c.ra(in), c.rb(in))) },
	isa.DFCMEQ: func(c *Core, in *decoded) {
		c.set(in, equalDoubles(doubleMagnitudes(c.ra(in)), doubleMagnitudes(c.rb(in))))
	},
	isa.DFCGT: func(c *Core, in *decoded) { c.set(in, greaterDoubles(c.ra(in), c.rb(in))) },
	isa.DFCMGT: func(c *Core, in *decoded) {
		c.set(in, greaterDoubles(doubleMagnitudes(c.ra(in)), doubleMagnitudes(c.rb(in))))
	},
	isa.DFTSV:  func(c *Core, in *decoded) { c.set(in, testSpecial(c.ra(in), uint32(in.imm))) },
	isa.FSCRWR: func(c *Core, in *decoded) { c.SetFPSCR(c.ra(in)) },
	isa.FSCRRD: func(c *Core, in *decoded) { c.set(in, c.FPSCR) },

	// Control. No special-purpose register exists.
	isa.MFSPR: func(c *Core, in *decoded) { c.set(in, Quad{}) },
	isa.MTSPR: func(*Core, *decoded) {},
	isa.NOP:   func(*Core, *decoded) {},
	isa.LNOP:  func(*Core, *decoded) {},
	isa.DSYNC: func(*Core, *decoded) {},
}
