package isa

import (
	"iter"
	"slices"
	"strings"
)

// A Mnemonic is one way to write an operation: its own name, a variant such as bie, or a synonym such as lr.
type Mnemonic struct {
	Name     string
	Op       Op
	Word     Inst // the instruction with every operand's field zero
	Operands []*Operand
}

// Bits of the word that make a variant of an operation.
const (
	// DisableInterrupts and EnableInterrupts are the d and e suffixes of an Indirect branch.
	DisableInterrupts Inst = 0x00080000
	EnableInterrupts  Inst = 0x00040000

	variantBit Inst = 0x00100000 // makes hbr hbrp, and sync syncc
)

// Lookup returns the mnemonic with a lower-case name, or nil. The caller must not change it.
func Lookup(name string) *Mnemonic { return byName[name] }

// Mnemonics yields every mnemonic: the operations in the table's order, then variants and synonyms.
func Mnemonics() iter.Seq[*Mnemonic] { return slices.Values(mnemonics) }

// Encode returns the instruction with the given value for each operand. It does not check ranges,
// and ignores values beyond the last operand.
func (m *Mnemonic) Encode(values ...int32) Inst {
	word := m.Word
	for i, value := range values[:min(len(values), len(m.Operands))] {
		word |= m.Operands[i].Encode(value)
	}
	return word
}

// Synopsis returns how the instruction is written, such as "lqd rt, offset(ra)".
func (m *Mnemonic) Synopsis() string {
	return m.spell(", ", func(o *Operand) string {
		if o.Optional {
			return "[" + o.Name + "]"
		}
		return o.Name
	})
}

// Summary returns one line on what the instruction does.
func (m *Mnemonic) Summary() string {
	switch m.Name {
	case "hbrp":
		return "Leave the local store's port free for a cycle, so that instructions can be fetched"
	case "syncc":
		return "As sync, and also let writes to channels take effect"
	case "lr":
		return "Copy ra to rt; the same as ori rt, ra, 0"
	case "syscall":
		return "The word of mtspr with all three of its fields given"
	}
	switch summary := m.Op.Info().Summary; {
	case m.Op.Info().Has(Indirect) && m.Word&DisableInterrupts != 0:
		return summary + "; if taken, disable interrupts"
	case m.Op.Info().Has(Indirect) && m.Word&EnableInterrupts != 0:
		return summary + "; if taken, enable interrupts"
	default:
		return summary
	}
}

// spell writes the name, then the text of each operand that has any.
func (m *Mnemonic) spell(comma string, text func(*Operand) string) string {
	var line strings.Builder
	line.WriteString(m.Name)
	separator := " "
	for _, o := range m.Operands {
		switch s := text(o); {
		case o.Kind == BaseRegister:
			line.WriteString("(" + s + ")")
		case s != "":
			line.WriteString(separator + s)
			separator = comma
		}
	}
	return line.String()
}

var (
	mnemonics = listMnemonics()
	byName    = indexMnemonics()
)

func listMnemonics() []*Mnemonic {
	var list []*Mnemonic
	add := func(name string, op Op, bits Inst, operands syntax) {
		list = append(list, &Mnemonic{name, op, Inst(table[op].Opcode)<<21 | bits, operands})
	}
	addSuffixed := func(name string, op Op) {
		add(name+"d", op, DisableInterrupts, table[op].Operands)
		add(name+"e", op, EnableInterrupts, table[op].Operands)
	}
	for op := Invalid + 1; op < NumOps; op++ {
		add(table[op].Name, op, 0, table[op].Operands)
	}
	for op := range NumOps {
		if table[op].Has(Indirect) {
			addSuffixed(table[op].Name, op)
		}
	}
	add("hbrp", HBR, variantBit, nil)
	add("syncc", SYNC, variantBit, nil)
	add("lr", ORI, 0, syntax{rt, ra})
	add("syscall", MTSPR, 0, syntax{rt, ra, signed7})
	for _, synonym := range []Mnemonic{{Name: "bit", Op: BINZ}, {Name: "bif", Op: BIZ}, {Name: "biht", Op: BIHNZ}, {Name: "bihf", Op: BIHZ}} {
		add(synonym.Name, synonym.Op, 0, table[synonym.Op].Operands)
		addSuffixed(synonym.Name, synonym.Op)
	}
	return list
}

func indexMnemonics() map[string]*Mnemonic {
	index := make(map[string]*Mnemonic, len(mnemonics))
	for _, m := range mnemonics {
		index[m.Name] = m
	}
	return index
}
