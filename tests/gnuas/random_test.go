package gnuas

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spukit/spukit/isa"
)

var seeds = flag.Int("seeds", 150, "the number of random programs")

func TestRandomPrograms(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			source := randomProgram(uint64(seed), 120)
			t.Cleanup(func() {
				if t.Failed() {
					write(t, t.ArtifactDir(), "t.s", source) // kept by go test -artifacts
				}
			})
			compare(t, source)
		})
	}
}

// A generator writes a valid program that uses much of the dialect, and none of GNU's defects.
type generator struct {
	*rand.Rand
	text      strings.Builder
	mnemonics []*isa.Mnemonic
	labels    []string // each is defined once, somewhere
	macros    int
}

const randomLabels, randomConstants = 12, 4

func randomProgram(seed uint64, statements int) []byte {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), mnemonics: slices.Collect(isa.Mnemonics())}
	for i := range randomLabels {
		g.labels = append(g.labels, fmt.Sprint(g.oneOf("label", "label", ".L"), i))
	}
	for i := range randomConstants {
		g.line(".set k%d, %d", i, g.IntN(100))
	}
	g.line("1: 2:")
	undefined := g.labels
	for i := range statements {
		if len(undefined) > 0 && g.IntN(statements-i) < len(undefined) {
			g.define(undefined[0])
			undefined = undefined[1:]
		}
		g.topLevel()
	}
	g.line("1: 2:")
	return []byte(g.text.String())
}

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) line(format string, args ...any) {
	g.text.WriteString(g.oneOf("\t", "\t", " ", "", "/* c */ "))
	fmt.Fprintf(&g.text, format, args...)
	g.text.WriteString(g.oneOf("\n", "\n", "\n", " ; ", " # c, 'd' \"e\"\n", "\n\n"))
}

func (g *generator) define(label string) {
	if label[0] != '.' {
		for range g.IntN(3) {
			g.line(g.oneOf(".global %s", ".weak %s", ".hidden %s", ".type %s, @function", ".size %s, 16"), label)
		}
	}
	g.line("%s:", label)
}

func (g *generator) topLevel() {
	switch g.IntN(20) {
	case 0:
		g.line("%s", g.oneOf(".text", ".text", ".text 1", ".data", ".data 3", ".section .rodata", `.section .text.b, "ax", @progbits`))
	case 1:
		g.text.WriteString("\n")
		g.line(".macro m%d first, second=%d\n", g.macros, g.IntN(50))
		g.line(`ai $\first, $(\first+1), (\second)&255`)
		g.line(`.Lm\@: .long \@, .Lm\@`)
		g.statement(1)
		g.line("\n.endm\n")
		g.macros++
	case 2:
		g.line(g.oneOf(".comm c%d, %d", ".lcomm c%d, %d", ".comm c%d, %d, 16"), g.text.Len(), 1+g.IntN(40))
	default:
		g.statement(2)
	}
}

// statement keeps the location a multiple of 4.
func (g *generator) statement(depth int) {
	switch n := g.IntN(24); {
	case n == 0:
		g.line("%d:", 1+g.IntN(2))
	case n == 1:
		g.line(g.oneOf(".set k%d, %s", "k%d = %s", ".equ k%d, %s"), g.IntN(randomConstants), "("+g.expression(2)+")&63")
	case n == 2:
		g.line(".long %s, %s, %s-.", g.address(), g.expression(3), g.address())
	case n == 3:
		g.data()
		g.line("%s", g.oneOf(".balign 4", ".align 3", ".p2align 4", ".balign 8, 0x55", ".p2align 2"))
	case n == 4 && depth > 0:
		g.block(g.oneOf(".rept 2", ".rept k0&3", ".irp x, 1, 2", ".irpc x, ab"), ".endr", depth)
	case n == 5 && depth > 0:
		g.block(g.oneOf(".if ", ".ifeq ", ".ifge ")+"("+g.expression(2)+")%7", ".else", depth)
		g.block("", ".endif", depth)
	case n == 6 && g.macros > 0 && depth > 1:
		g.line("m%d %d%s", g.IntN(g.macros), g.IntN(100), g.oneOf("", ", 7", " k1", ", k2 + 1", `, "1 + k3"`))
	case n == 7:
		g.line("8: hbrr 9f, %s", g.address())
		g.instruction()
		g.line("9: hbr 8b, $0")
		g.line("il $3, (9b-8b)*%d", g.IntN(100))
	default:
		g.instruction()
	}
}

func (g *generator) block(opener, closer string, depth int) {
	g.line("\n%s\n", opener)
	for range 1 + g.IntN(3) {
		g.statement(depth - 1)
	}
	g.line("\n%s\n", closer)
}

func (g *generator) data() {
	switch g.IntN(6) {
	case 0:
		g.line("%s %s, %s", g.oneOf(".byte", ".short", ".quad"), g.expression(2), g.expression(2))
		g.line(".sleb128 %s", g.number(int64(g.Int32())-1<<30))
	case 1:
		g.line("%s %g, %.3e", g.oneOf(".float", ".double"), g.NormFloat64(), g.ExpFloat64()*1e20)
	case 2:
		g.line("%s %q", g.oneOf(".ascii", ".asciz"), g.oneOf("", "a;b", "#\n\t", "/* \"x\" */", "\\"))
	case 3:
		g.line(".fill %d, %d, %s", g.IntN(4), g.IntN(9), g.expression(1))
	case 4:
		g.line(".space k%d&7, %d", g.IntN(randomConstants), g.IntN(256))
	default:
		g.line("6: .uleb128 7f-6b ; .space %d ; .balign 2 ; 7:", g.IntN(200))
	}
}

func (g *generator) number(n int64) string {
	if n < 0 {
		return "-" + g.number(-n)
	}
	return fmt.Sprintf(g.oneOf("%d", "%d", "%#x", "%#o", "0b%b", "0X%X"), n)
}

func (g *generator) expression(depth int) string {
	switch n := g.IntN(10); {
	case depth == 0 && n < 3:
		return fmt.Sprint("k", g.IntN(randomConstants))
	case depth == 0 || n == 0:
		return g.number(g.Int64N(1 << g.IntN(20)))
	case n == 1:
		return g.oneOf("-", "~", "!") + "(" + g.expression(depth-1) + ")"
	case n == 2:
		return g.expression(depth-1) + g.oneOf("<<", ">>", "/", "%") + fmt.Sprint(1+g.IntN(20))
	case n == 3:
		return "[" + g.expression(depth-1) + "]"
	}
	operator := g.oneOf("+", "-", "*", "|", "&", "^", "==", "!=", "<", ">=", "&&", "||")
	return g.expression(depth-1) + fmt.Sprintf(g.oneOf("%s", " %s "), operator) + g.expression(depth-1)
}

func (g *generator) address() string {
	label := g.labels[g.IntN(len(g.labels))]
	return g.oneOf(label, label, label, "1b", "2f", "outside", ".") + g.oneOf("", "", "+16", "-32")
}

func (g *generator) instruction() {
	m := g.mnemonics[g.IntN(len(g.mnemonics))]
	if g.IntN(3) == 0 { // those that take addresses are few, and have most of the rules
		m = isa.Lookup(g.oneOf("br", "bra", "brsl", "brasl", "brnz", "lqr", "stqa", "ila", "ilhu", "iohl", "hbra", "lqd"))
	}
	text, separator := g.oneOf(m.Name, m.Name, strings.ToUpper(m.Name)), g.oneOf(" ", "\t")
	for _, o := range m.Operands {
		switch {
		case m.Op == isa.NOP, o.Optional && g.IntN(2) == 0:
		case o.Kind == isa.BaseRegister:
			text += "(" + g.operand(o) + ")"
		default:
			text, separator = text+separator+g.operand(o), g.oneOf(",", ", ", " , ")
		}
	}
	g.line("%s", text)
}

func (g *generator) operand(o *isa.Operand) string {
	n := g.IntN(isa.NumRegs)
	switch {
	case o.Kind == isa.Register || o.Kind == isa.BaseRegister:
		return g.oneOf(fmt.Sprint("$", n), fmt.Sprint("$", n), "$lr", "$SP", "$k1", fmt.Sprintf("$(k2+%d)", n/8))
	case o.Kind == isa.ChannelNumber:
		return g.oneOf(fmt.Sprint("$ch", n), "$MFC_Cmd", fmt.Sprint("$", n))
	case o.Kind == isa.SpecialRegister:
		return fmt.Sprint("$sp", n)
	case o.HighShift != 0:
		return fmt.Sprintf(".%+d", 4*(n-64))
	case o.Kind >= isa.Absolute && n > 16, o.Bits == 18 && n > 64:
		return g.address()
	case o.Kind == isa.Immediate && o.Bits == 16 && !o.Signed && n > 32:
		return g.oneOf(g.address(), g.number(int64(g.Int32()))) + g.oneOf("@h", "@l")
	case o.Bias == 0 && o.Bits != 14 && n < 8:
		return "outside"
	}
	low, high := int64(max(o.Min, -1<<20)), int64(min(o.Max, 1<<20))
	return g.number(low + g.Int64N(high-low+1))
}
