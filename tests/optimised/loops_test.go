package optimised

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/spukit/spukit"
)

var loopCount = flag.Int("loops", 8, "how many programs of random loops to run")

// TestRandomLoops compares -O3 with -O0 on loops over arrays, which Csmith's seldom are. Each runs with many lengths,
// alignments and overlaps.
func TestRandomLoops(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*loopCount; seed++ {
		source := loopWriter{dice: newDice(seed)}.program()
		var printed [2]string
		for n, level := range []string{"-O0", "-O3"} {
			var err error
			options := spukit.Options{CFlags: []string{level, "-w", "-ffp-contract=off", "-fno-strict-aliasing"}}
			if _, printed[n], err = run(t.Context(), options, false, spukit.File{Name: "loops.c", Data: []byte(source)}); err != nil {
				t.Fatalf("seed %d at %s: %v\n%s", seed, level, err, source)
			}
		}
		if printed[0] != printed[1] || strings.Count(printed[0], "\n") != loopsEach {
			t.Fatalf("seed %d: -O0 prints\n%s-O3 prints\n%s%s", seed, printed[0], printed[1], source)
		}
	}
}

const loopsEach = 5

const loopDriver = `
static unsigned seed = 1;
static unsigned draw(void) { seed ^= seed << 13; seed ^= seed >> 17; return seed ^= seed << 5; }
static void try(unsigned (*loop)(void *, void *, void *, int, int))
{
    unsigned sum = 0;
    for (int i = 0; i < 1536; i++)
        memory[i] = draw() % 4 ? draw() : draw() & 0x03030303;
    for (int round = 0; round < 24; round++) {
        char *at[3];
        for (int k = 0; k < 3; k++)
            at[k] = (char *)memory + 512 + (round % 3 ? 1536 * k : 0) + 8 * (draw() % 12);
        sum = sum * 33 + loop(at[0], at[1], at[2], draw() % 45, draw() % 7);
    }
    for (int i = 0; i < 1536; i++)
        sum = sum * 33 + memory[i];
    printf("%x\n", sum);
}
`

type loopWriter struct {
	dice
	floats bool
}

func (w loopWriter) program() string {
	text, calls := "#include <stdio.h>\nunsigned memory[1536] __attribute__((aligned(16)));\n", ""
	for n := range loopsEach {
		w.floats = w.IntN(5) == 0
		text, calls = text+w.function(n), calls+fmt.Sprintf("try(loop%d); ", n)
	}
	return text + loopDriver + "int main(void) { " + calls + "}\n"
}

func (w loopWriter) element() string {
	if w.floats {
		return "float"
	}
	return w.oneOf("int", "int", "unsigned", "short", "unsigned short", "signed char", "unsigned char", "unsigned char", "long long")
}

func (w loopWriter) function(n int) string {
	text, element := fmt.Sprintf("unsigned loop%d(void *p, void *q, void *r, int n, int s)\n{\n", n), w.element()
	for at, name := range []string{"a", "b", "c"} {
		if w.IntN(3) == 0 {
			element = w.element()
		}
		start := w.oneOf("pqr"[at:at+1], "pqr"[at:at+1], fmt.Sprintf("(memory + %d)", 128+384*at))
		text += fmt.Sprintf("    %s *%s = (%s *)%s + %s;\n", element, name, element, start, w.oneOf("0", "0", "1", "s"))
	}
	bound := w.oneOf("n", "n", "n", "32", "41", "4")
	text += fmt.Sprintf("    %s sum = s; int i, last = 0;\n    for (%s) {\n", w.oneOf("int", "unsigned", "unsigned", "unsigned long long"), strings.ReplaceAll(w.oneOf(
		"i = 0; i < N; i++", "i = 0; i < N; i++", "i = 0; i != N; i++", "i = 1; i <= N; i++", "i = s; i < N; i++", "i = N; i-- > 0;", "i = N; i > s; i--", "i = 0; i < N; i += 2",
	), "N", bound))
	for range 1 + w.IntN(2) {
		text += "        " + w.statement() + "\n"
	}
	return text + "    }\n    return sum + (sum >> 16 >> 15) + last + " + w.oneOf("0", "i") + ";\n}\n"
}

func (w loopWriter) statement() string {
	x := w.expression(1 + w.IntN(3))
	switch w.IntN(12) {
	case 0, 1:
		return "sum = sum " + w.oneOf("+ 0u +", "+ 0u -", "^", "|", "* 1u *") + " (int)" + x + ";"
	case 2:
		return "{ int x = " + x + "; if (x " + w.oneOf("<", ">", ">=") + " sum) sum = x; }"
	case 3:
		return "if (" + w.expression(1) + " > 2) sum = sum + 1u;"
	case 4:
		return "last = " + w.oneOf("", "last / 2 ^ ") + "(int)" + x + ";"
	case 5:
		return "if (a[i] < " + w.expression(1) + ") a[i] = " + x + ";"
	}
	return w.oneOf("a[i]", "a[i]", "a[i]", "b[i]", "a[i + 1]", "c[-i]") + " = " + x + ";"
}

func (w loopWriter) expression(depth int) string {
	if depth == 0 {
		return w.oneOf("a[i]", "b[i]", "b[i]", "c[i]", "c[i]", "b[i + 1]", "b[i - 3]", "a[i - 1]", "a[i + 5]", "a[i - 16]", "c[2 * i]", "c[-i]", "b[s]", "i", "s", "3", "200", "-7")
	}
	x, y, z := w.expression(depth-1), w.expression(w.IntN(depth)), w.expression(0)
	forms := []string{"(X < Y ? Y : Z)", "(X == Y)", "(X >= Y && Z)"}
	if w.floats {
		forms = append(forms, "((float)X + Y)", "((float)X - Y)", "((float)X * Y * 0.5f)", "(float)(short)(int)X")
	} else {
		forms = append(forms, "(int)(0u + X + Y)", "(int)(0u + X + Y)", "(int)(0u + X - Y)", "(int)(1u * X * Y)", "(X & Y)", "(X | Y)", "(X ^ Y)", "(X >> 3)", "(X >> (Y & 15))",
			"(int)(0u + X << 5)", "(unsigned)X", "(short)X", "(unsigned char)X", "(signed char)X", "(X / 4)", "(X % 10)", "(X > 255 ? 255 : X)")
	}
	return strings.NewReplacer("X", x, "Y", y, "Z", z).Replace(w.oneOf(forms...))
}
