package isa

import "math"

// A Kind says how an operand is written.
type Kind uint8

// The kinds of operand.
const (
	Register        Kind = iota // $3
	BaseRegister                // ($3), straight after a Displacement
	ChannelNumber               // $ch29
	SpecialRegister             // $sp5
	Immediate                   // a number
	Displacement                // a number of bytes added to the BaseRegister
	Absolute                    // an address
	Relative                    // an address, held as its distance in bytes from the instruction
)

// An Operand describes one operand: how it is written, what values it takes and where they go.
//
// Bit positions count from the least significant, as Go's shifts do. The ISA manual counts from
// the other end: its bit n is bit 31-n here.
type Operand struct {
	Name     string // as in a synopsis: "rt", "value"
	Kind     Kind
	Field    Fields // which register a Register or BaseRegister is
	Optional bool   // may be left out, and is then zero

	Min, Max             int32 // a value outside this range cannot be assembled
	UsefulMin, UsefulMax int32 // one outside this range assembles, but is probably a mistake

	Shift  uint8 // the field's lowest bit
	Bits   uint8 // its width
	Scale  uint8 // how many low bits of the value are dropped
	Signed bool  // whether the field is sign-extended when read
	Bias   int32 // if not zero, the field holds Bias minus the value
	// HighShift, if not zero, is where a hint keeps the top two of its nine bits.
	HighShift uint8
}

// Encode returns the bits that value contributes to the word. It does not check the range.
func (o *Operand) Encode(value int32) Inst {
	if o.Bias != 0 {
		value = o.Bias - value
	}
	field := Inst(value>>o.Scale) & (1<<o.Bits - 1)
	if o.HighShift != 0 {
		return field&0x7f | field>>7<<o.HighShift
	}
	return field << o.Shift
}

// Decode returns the operand's value in inst.
func (o *Operand) Decode(inst Inst) int32 {
	field := inst >> o.Shift
	if o.HighShift != 0 {
		field = inst&0x7f | inst>>o.HighShift<<7
	}
	spare := 32 - o.Bits
	value := int32(field << spare >> spare)
	if o.Signed {
		value = int32(field<<spare) >> spare
	}
	if o.Bias != 0 {
		return o.Bias - value
	}
	return value << o.Scale
}

// Mask returns the bits of the word that the operand occupies.
func (o *Operand) Mask() Inst {
	if o.HighShift != 0 {
		return 0x7f | 3<<o.HighShift
	}
	return (1<<o.Bits - 1) << o.Shift
}

var (
	rt         = register("rt", Register, RT, 0)
	rt4        = register("rt", Register, RT, 21)
	ra         = register("ra", Register, RA, 7)
	rb         = register("rb", Register, RB, 14)
	rc         = register("rc", Register, RC, 0)
	base       = register("ra", BaseRegister, RA, 7)
	channel    = register("channel", ChannelNumber, 0, 7)
	special    = register("spr", SpecialRegister, 0, 7)
	unusedRT   = rt.optional()
	optionalRA = ra.optional()

	// Seven-bit counts that the hardware reduces by a mask take any value.
	signed7    = Operand{Name: "count", Kind: Immediate, Shift: 14, Bits: 7, Signed: true}.within(math.MinInt32, math.MaxInt32)
	bitCount   = Operand{Name: "count", Kind: Immediate, Shift: 14, Bits: 7}.within(math.MinInt32, math.MaxInt32)
	mask7      = Operand{Name: "mask", Kind: Immediate, Shift: 14, Bits: 7}.within(math.MinInt32, math.MaxInt32)
	byteOffset = Operand{Name: "offset", Kind: Displacement, Shift: 14, Bits: 7}.within(math.MinInt32, math.MaxInt32)
	left31     = bitCount.within(0, 127).useful(0, 31)
	left63     = bitCount.within(0, 127).useful(0, 63)
	right31    = signed7.within(-32, 31).useful(-31, 0)
	right63    = signed7.within(-64, 63).useful(-63, 0)

	toIntScale   = Operand{Name: "scale", Kind: Immediate, Shift: 14, Bits: 8, Bias: 173}.within(0, 127)
	fromIntScale = Operand{Name: "scale", Kind: Immediate, Shift: 14, Bits: 8, Bias: 155}.within(0, 127)

	signed10   = Operand{Name: "value", Kind: Immediate, Shift: 14, Bits: 10, Signed: true}.within(-512, 511)
	byte10     = signed10.useful(-128, 255)
	quadOffset = Operand{Name: "offset", Kind: Displacement, Shift: 14, Bits: 10, Scale: 4, Signed: true}.within(-8192, 8191)
	signed16   = Operand{Name: "value", Kind: Immediate, Shift: 7, Bits: 16, Signed: true}.within(-32768, 32767)
	bits16     = Operand{Name: "value", Kind: Immediate, Shift: 7, Bits: 16}.within(-32768, 65535)
	unsigned18 = Operand{Name: "value", Kind: Immediate, Shift: 7, Bits: 18}.within(0, 262143)
	stopCode   = Operand{Name: "code", Kind: Immediate, Bits: 14}.within(0, 16383).optional()

	address        = Operand{Name: "address", Kind: Absolute, Shift: 7, Bits: 16, Scale: 2}.within(-131072, 262143)
	relative       = Operand{Name: "label", Kind: Relative, Shift: 7, Bits: 16, Scale: 2, Signed: true}.within(-262144, 262143)
	hinted         = Operand{Name: "branch", Kind: Relative, Bits: 9, Scale: 2, Signed: true, HighShift: 23}.within(-1024, 1023)
	hintedIndirect = Operand{Name: "branch", Kind: Relative, Bits: 9, Scale: 2, Signed: true, HighShift: 14}.within(-1024, 1023)
)

func register(name string, kind Kind, field Fields, shift uint8) *Operand {
	return Operand{Name: name, Kind: kind, Field: field, Shift: shift, Bits: 7}.within(0, NumRegs-1)
}

func (o Operand) within(low, high int32) *Operand {
	o.Min, o.Max = low, high
	return o.useful(low, high)
}

func (o Operand) useful(low, high int32) *Operand {
	o.UsefulMin, o.UsefulMax = low, high
	return &o
}

func (o Operand) optional() *Operand {
	o.Optional = true
	return &o
}
