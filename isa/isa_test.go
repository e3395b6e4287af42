package isa_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

// encode assembles the plainest spelling of an instruction: numbers only.
func encode(t *testing.T, text string) isa.Inst {
	t.Helper()
	fields := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,()", r) })
	m := isa.Lookup(fields[0])
	if m == nil {
		t.Fatalf("%s: no such mnemonic", text)
	}
	values := make([]int32, len(m.Operands)-len(fields[1:])) // only a first operand is ever optional
	if len(values) > 0 && !m.Operands[0].Optional {
		t.Fatalf("%s: too few operands for %s", text, m.Synopsis())
	}
	for _, field := range fields[1:] {
		value, err := strconv.ParseInt(strings.TrimLeft(field, "$.chsp"), 0, 32)
		if o := m.Operands[len(values)]; err != nil || int32(value) < o.Min || int32(value) > o.Max {
			t.Fatalf("%s: %s is not from %d to %d", text, field, o.Min, o.Max)
		}
		values = append(values, int32(value))
	}
	return m.Encode(values...)
}

func TestEncodingsAreGNUs(t *testing.T) {
	seen := make(map[string]bool)
	for _, row := range testenv.Table(t, "vectors/encodings.tsv") {
		seen[strings.Fields(row["asm"])[0]] = true
		word := encode(t, row["asm"])
		if word.Op() == isa.BRSL {
			word &^= word.Info().Operands[1].Mask() // GNU leaves every call's target to the linker
		}
		if got := fmt.Sprintf("%08x", uint32(word)); got != row["word"] {
			t.Errorf("%s is %s, want %s", row["asm"], got, row["word"])
		}
	}
	for m := range isa.Mnemonics() {
		if !seen[m.Name] {
			t.Errorf("GNU has no %s", m.Name)
		}
	}
}

func TestEveryRowIsCompleteAndRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for op := isa.Invalid + 1; op < isa.NumOps; op++ {
		if info := op.Info(); info.Summary == "" || info.Class.Latency(isa.Cell) == 0 {
			t.Errorf("%s lacks a summary or a latency", op)
		}
	}
	for m := range isa.Mnemonics() {
		for range 50 {
			word := m.Word
			for _, o := range m.Operands {
				word |= o.Encode(int32(int64(o.Min) + random.Int64N(int64(o.Max)-int64(o.Min)+1)))
			}
			if word.Op() != m.Op {
				t.Fatalf("%s: %08x decodes as %s", m.Name, uint32(word), word.Op())
			}
			if text := word.String(); m.Name != "syscall" && encode(t, text) != word {
				t.Fatalf("%08x prints as %s", uint32(word), text)
			}
		}
	}
}

func TestRegistersReadAndWritten(t *testing.T) {
	for _, test := range []struct {
		text    string
		sources []uint8
		result  int
	}{
		{"fma $9,$4,$5,$6", []uint8{4, 5, 6}, 9},
		{"dfma $9,$4,$5", []uint8{9, 4, 5}, 9},
		{"iohl $9,1", []uint8{9}, 9},
		{"stqd $9,16($4)", []uint8{9, 4}, -1},
		{"wrch $ch28,$9", []uint8{9}, -1},
		{"heq $9,$4,$5", []uint8{4, 5}, -1},
		{"brsl $9,.+8", nil, 9},
		{"nop $9", nil, -1},
		{"hbrp", nil, -1},
	} {
		word := encode(t, test.text)
		result, writes := word.Result()
		if !slices.Equal(word.Sources(nil), test.sources) || writes != (test.result >= 0) || writes && int(result) != test.result {
			t.Errorf("%s reads %v and writes %d, %t", test.text, word.Sources(nil), result, writes)
		}
	}
}

func Example() {
	hint := isa.Lookup("hbrr").Encode(40, -8)
	fmt.Printf("%08x %v\n", uint32(hint), hint)
	fmt.Println(hint.Format(0x100))
	fmt.Println(isa.Inst(0x01a00e83).Format(0), isa.Inst(0x00800000))
	class := isa.DFMA.Info().Class
	fmt.Println(isa.Lookup("lqd").Synopsis(), "|", class, class.Pipe(), class.Latency(isa.Cell))
	// Output:
	// 127fff0a hbrr .+40,.-8
	// hbrr 0x128,0xf8
	// rdch $3,$SPU_RdInMbox .long 0x00800000
	// lqd rt, offset(ra) | FPD even 13
}
