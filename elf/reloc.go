package elf

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"
)

// A Reloc asks the linker to put a symbol's value into a section.
type Reloc struct {
	Offset uint32 // from the start of the section, in an image too
	Addend int32
	Symbol int // an index into Object.Symbols, or NoSymbol
	Type   RelocType
}

// NoSymbol is the [Reloc.Symbol] of a relocation whose value is its addend.
const NoSymbol = -1

// RelocType says which bits a relocation sets, and from what.
type RelocType uint8

// The SPU's relocations, R_SPU_NONE to R_SPU_ADD_PIC.
const (
	RelocNone RelocType = iota
	RelocAddr10
	RelocAddr16
	RelocAddr16Hi
	RelocAddr16Lo
	RelocAddr18
	RelocAddr32
	RelocRel16
	RelocAddr7
	RelocRel9
	RelocRel9I
	RelocAddr10I
	RelocAddr16I
	RelocRel32
	RelocAddr16X
	RelocPPU32 // a host address, left for the embedder or the loader
	RelocPPU64
	RelocAddPIC // marks an "a" that adds the PIC base
)

// overflow is the range that a field of n bits accepts.
type overflow uint8

const (
	wraps  overflow = iota // anything
	signed                 // -2^(n-1) to 2^(n-1)-1
	wide                   // -2^n to 2^n-1: addresses wrap round local store
)

type relocRule struct {
	name     string
	mask     uint32 // the field in the word
	shift    uint8  // low bits of the value that are dropped
	relative bool
	overflow overflow
}

var relocRules = [...]relocRule{
	RelocNone:     {name: "NONE"},
	RelocAddr10:   {name: "ADDR10", mask: 0x00ffc000, shift: 4, overflow: wide},
	RelocAddr16:   {name: "ADDR16", mask: 0x007fff80, shift: 2, overflow: wide},
	RelocAddr16Hi: {name: "ADDR16_HI", mask: 0x007fff80, shift: 16},
	RelocAddr16Lo: {name: "ADDR16_LO", mask: 0x007fff80},
	RelocAddr18:   {name: "ADDR18", mask: 0x01ffff80, overflow: wide},
	RelocAddr32:   {name: "ADDR32", mask: 0xffffffff},
	RelocRel16:    {name: "REL16", mask: 0x007fff80, shift: 2, relative: true, overflow: wide},
	RelocAddr7:    {name: "ADDR7", mask: 0x001fc000},
	RelocRel9:     {name: "REL9", mask: 0x0180007f, shift: 2, relative: true, overflow: signed},
	RelocRel9I:    {name: "REL9I", mask: 0x0000c07f, shift: 2, relative: true, overflow: signed},
	RelocAddr10I:  {name: "ADDR10I", mask: 0x00ffc000, overflow: signed},
	RelocAddr16I:  {name: "ADDR16I", mask: 0x007fff80, overflow: signed},
	RelocRel32:    {name: "REL32", mask: 0xffffffff, relative: true},
	RelocAddr16X:  {name: "ADDR16X", mask: 0x007fff80, overflow: wide},
	RelocPPU32:    {name: "PPU32"},
	RelocPPU64:    {name: "PPU64"},
	RelocAddPIC:   {name: "ADD_PIC"},
}

func (t RelocType) rule() *relocRule {
	if int(t) >= len(relocRules) {
		t = RelocNone
	}
	return &relocRules[t]
}

// String returns the ABI's name, such as "R_SPU_REL16".
func (t RelocType) String() string {
	if int(t) >= len(relocRules) {
		return fmt.Sprintf("R_SPU_%d", uint8(t))
	}
	return "R_SPU_" + relocRules[t].name
}

// LookupReloc finds a type by its name, with or without the "R_" and in any case.
func LookupReloc(name string) (RelocType, bool) {
	name, ok := strings.CutPrefix(strings.TrimPrefix(strings.ToUpper(name), "R_"), "SPU_")
	for t, rule := range relocRules {
		if ok && rule.name == name {
			return RelocType(t), true
		}
	}
	return RelocNone, false
}

// Size returns the number of bytes that the relocation covers.
func (t RelocType) Size() uint32 {
	switch t {
	case RelocNone:
		return 0
	case RelocPPU64:
		return 8
	default:
		return 4
	}
}

// Relative reports whether the relocation stores a distance from its own address.
func (t RelocType) Relative() bool { return t.rule().relative }

// IsHostAddress reports whether the relocation is for an effective address, which only the embedder or the loader knows.
func (t RelocType) IsHostAddress() bool { return t == RelocPPU32 || t == RelocPPU64 }

// A RangeError reports a value that a relocation's field cannot hold.
type RangeError struct {
	Type            RelocType
	Value, Min, Max int32 // in bytes; a distance if the type is relative
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("%d does not fit %v (%d to %d)", e.Value, e.Type, e.Min, e.Max)
}

// Apply stores value (symbol plus addend) in the word at the start of data,
// whose address is place. It fails with a [*RangeError]. Types that have no
// field in local store, such as RelocPPU32, change nothing.
func (t RelocType) Apply(data []byte, value, place uint32) error {
	rule := t.rule()
	if rule.mask == 0 {
		return nil
	}
	if len(data) < 4 {
		return fmt.Errorf("%v needs 4 bytes, and there are %d", t, len(data))
	}
	if rule.relative {
		value -= place
	}
	if rule.overflow != wraps {
		limit := int32(1) << (bits.OnesCount32(rule.mask) + int(rule.shift))
		if rule.overflow == signed {
			limit >>= 1
		}
		if v := int32(value); v < -limit || v >= limit {
			return &RangeError{Type: t, Value: v, Min: -limit, Max: limit - 1<<rule.shift}
		}
	}
	field := value >> rule.shift
	if t == RelocRel9 || t == RelocRel9I {
		// A hint's offset is split: seven bits at the end of the word, two higher up.
		field = field&0x7f | field>>7<<bits.TrailingZeros32(rule.mask&^0x7f)
	} else {
		field <<= bits.TrailingZeros32(rule.mask)
	}
	binary.BigEndian.PutUint32(data, binary.BigEndian.Uint32(data)&^rule.mask|field&rule.mask)
	return nil
}
