package dump

import (
	"fmt"
	"strconv"

	"github.com/spukit/spukit/isa"
)

// namesZero is GNU's test for whether the immediate of ila is an address.
func (t *nameTable) namesZero(section int) bool {
	symbol := t.symbolFor(0, section)
	return symbol != nil && symbol.Value == 0
}

// instruction returns GNU's text for the word at an address of a section.
func (t *nameTable) instruction(word isa.Inst, pc uint32, section int) string {
	m := word.Mnemonic()
	if m == nil {
		return fmt.Sprintf(".long %#x", uint32(word))
	}
	text, operands := m.Name, word.Info().Operands
	if both := isa.DisableInterrupts | isa.EnableInterrupts; word.Info().Has(isa.Indirect) && word&both == both {
		text += "e"
	}
	if word.Op() == isa.STOP {
		operands = nil
	}
	separator := "\t"
	var remark int32 // repeated in hexadecimal after the operands
	for _, o := range operands {
		value := o.Decode(word)
		operand := strconv.Itoa(int(value))
		switch {
		case o.Kind == isa.BaseRegister:
			separator, operand = "", "($"+operand+")"
		case o.Kind == isa.Register:
			operand = "$" + operand
		case o.Kind == isa.ChannelNumber:
			operand = "$ch" + operand
		case o.Kind == isa.SpecialRegister:
			operand = "$sp" + operand
		case o.HighShift != 0:
			operand = t.address(pc+uint32(value), section)
		case value == 0 || o.Bias != 0:
		case o.Kind == isa.Relative:
			remark = int32(pc) + value
			operand = t.address(uint32(remark)%isa.LocalStoreSize, section)
		case o.Kind == isa.Absolute:
			operand = t.address(uint32(value), section)
		case word.Op() == isa.ILA && t.namesZero(section):
			operand = t.address(uint32(value), section)
		case o.Bits == 7:
			remark = value << 25 >> 25
			operand = strconv.Itoa(int(remark))
		default:
			remark = value
		}
		text, separator = text+separator+operand, ","
	}
	if remark > 16 {
		text += fmt.Sprintf("\t# %x", remark)
	}
	return text
}
