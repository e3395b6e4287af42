package spu

import (
	"encoding/binary"
	"strconv"
	"strings"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

func inst(name string, operands ...int32) isa.Inst { return isa.Lookup(name).Encode(operands...) }

// place puts instructions in local store.
func (c *Core) place(address uint32, program ...isa.Inst) {
	for i, word := range program {
		binary.BigEndian.PutUint32(c.LS[(address+4*uint32(i))&isa.AddressMask:], uint32(word))
	}
	c.Invalidate(address, 4*uint32(len(program)))
}

// runToStop runs instructions from address 0.
func (c *Core) runToStop(t testing.TB, program ...isa.Inst) {
	t.Helper()
	c.place(0, append(program, inst("stop"))...)
	c.PC = 0
	if exit := c.Run(c.Cycles() + 1e6); exit.Reason != ExitStop {
		t.Fatalf("%v: ended with %+v", program, exit)
	}
}

// quad reads a cell of a table: a register, one word for every slot, or "-".
func quad(t testing.TB, cell string) (q Quad) {
	t.Helper()
	if cell == "-" {
		return q
	}
	if err := q.UnmarshalText([]byte(strings.Repeat(cell, 32/len(cell)))); err != nil {
		t.Fatal(err)
	}
	return q
}

func TestVectors(t *testing.T) {
	c := New(isa.Cell, true)
	for _, file := range []string{"integer", "single", "double"} {
		for _, row := range testenv.Table(t, "vectors/"+file+".tsv") {
			word, err := strconv.ParseUint(row["word"], 16, 32)
			if err != nil {
				t.Fatal(err)
			}
			// With the inexact flags already set, double precision takes its quick path.
			for _, c.FPSCR = range []Quad{{}, isa.Words(0, DoubleInexact, DoubleInexact, 0)} {
				for reg := 3; reg <= 6; reg++ {
					c.Regs[reg] = quad(t, row["r"+strconv.Itoa(reg)])
				}
				c.runToStop(t, isa.Inst(word))
				if c.Regs[3] != quad(t, row["result"]) {
					t.Errorf("%v\ngave %v", row, c.Regs[3])
				}
			}
		}
	}
}

func TestHardwareValues(t *testing.T) {
	c := New(isa.Cell, true)
	for _, row := range testenv.Table(t, "reference/hardware-values.tsv") {
		if row["kind"] == "sequence" {
			continue // see the tests below, and those of the channels
		}
		m := isa.Lookup(row["op"])
		var operands []int32
		for _, o := range m.Operands {
			value, _ := strconv.Atoi(row["imm"])
			if o.Field != 0 {
				value = map[isa.Fields]int{isa.RT: 3, isa.RA: 4, isa.RB: 5, isa.RC: 6}[o.Field]
			}
			operands = append(operands, int32(value))
		}
		c.Regs[3], c.Regs[4], c.Regs[5], c.Regs[6] = quad(t, row["rc"]), quad(t, row["ra"]), quad(t, row["rb"]), quad(t, row["rc"])
		c.FPSCR = quad(t, row["fpscr_in"])
		c.runToStop(t, m.Encode(operands...))
		if row["result"] != "-" && c.Regs[3] != quad(t, row["result"]) || row["fpscr_out"] != "-" && c.FPSCR != quad(t, row["fpscr_out"]) {
			t.Errorf("%v\ngave %v with FPSCR %v", row, c.Regs[3], c.FPSCR)
		}
	}
}

// The expected values of the next three tests are those of Andrew Church's test on a real Cell.

func TestFPSCRKeepsItsBits(t *testing.T) {
	c := New(isa.Cell, true)
	c.runToStop(t, inst("il", 4, -1), inst("fscrwr", 0, 4), inst("fscrrd", 3))
	if want := quad(t, "00000f0700003f0700003f0700000f07"); c.Regs[3] != want {
		t.Errorf("read %v, want %v", c.Regs[3], want)
	}
}

func TestReciprocalOfZero(t *testing.T) {
	for x, want := range map[uint32]uint32{0: 0x7fffffff, 0x80000000: 0xffffffff} {
		c := New(isa.Cell, true)
		c.Regs[4], c.Regs[5] = isa.Splat(x), isa.Splat(singleOne)
		c.runToStop(t, inst("frest", 6, 4), inst("fi", 6, 4, 6), inst("fnms", 7, 4, 6, 5), inst("fma", 3, 7, 6, 6))
		if c.Regs[3] != isa.Splat(want) || c.FPSCR != isa.Words(5, 5, 5, 0xf05) {
			t.Errorf("1 / %08x gave %v with FPSCR %v", x, c.Regs[3], c.FPSCR)
		}
	}
}

func TestSpecialRegistersReadZero(t *testing.T) {
	c := New(isa.Cell, true)
	for spr := range int32(128) {
		c.runToStop(t, inst("il", 3, -1), inst("mtspr", spr, 3), inst("mfspr", 3, spr))
		if c.Regs[3] != (Quad{}) {
			t.Errorf("$sp%d read %v", spr, c.Regs[3])
		}
	}
}
