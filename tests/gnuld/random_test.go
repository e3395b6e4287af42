package gnuld

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

var seeds = flag.Uint64("seeds", 40, "how many random programs to link")

// testRandomPrograms links seeded programs of several objects and an archive, in several ways.
func testRandomPrograms(t *testing.T, commands string) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			b, g := newBench(t, commands), generator{Rand: rand.New(rand.NewPCG(seed, 0))}
			var objects []string
			for file := range files {
				objects = append(objects, fmt.Sprintf("%d.o", file))
				b.assemble(objects[file], g.file(file))
			}
			b.run(testenv.GNU(t, "ar"), append([]string{"rcs", "libx.a"}, objects[3:]...)...)
			inputs := append(objects[:3:3], "-L.", "-lx")
			b.compare(inputs...)
			b.compare(append(inputs, strings.Fields(g.oneOf("--gc-sections", "-q", "-Ttext=1210", "-s", "-x -N", "-n", "-e g2_1 -u g7_0"))...)...)
			// Each linker must be able to finish what the other has begun.
			for _, linker := range []string{b.gnu, b.ours} {
				b.run(linker, "-r", objects[0], objects[1], objects[2], "-o", "part.o")
				b.compare("part.o", "libx.a")
			}
			b.compare("-r", objects[0], objects[1], objects[2])
		})
	}
}

const files, globalsPerFile = 8, 4

type generator struct {
	*rand.Rand
	strings.Builder
}

func (g *generator) oneOf(choices ...string) string  { return choices[g.IntN(len(choices))] }
func (g *generator) line(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

// symbol returns a name that the file may use.
func (g *generator) symbol() string {
	switch g.IntN(10) {
	case 0:
		return g.oneOf("_end", "__bss_start", "_edata", "etext", "__stack", "missing", "__init_array_start")
	case 1:
		return fmt.Sprint("common", g.IntN(4))
	case 2:
		return g.oneOf("either", "inline")
	case 3, 4:
		return fmt.Sprint(".Ls", g.IntN(6))
	case 5:
		return fmt.Sprint("local", g.IntN(globalsPerFile))
	default:
		return fmt.Sprintf("g%d_%d", g.IntN(files), g.IntN(globalsPerFile))
	}
}

func (g *generator) file(number int) string {
	g.Reset()
	g.line(".weak missing")
	if number == 0 {
		g.line(".global _start\n_start: brsl $0,g0_0\nila $3,g1_1")
	}
	for i := range globalsPerFile {
		g.line(".comm common%d,%d,%d", i, 1+g.IntN(40), 1<<g.IntN(6))
		g.section(fmt.Sprintf("g%d_%d", number, i), fmt.Sprint("local", i))
	}
	g.line(".data\n.weak either\neither: .long %d", number)
	g.line(".section .text.inline,\"axG\",@progbits,inline,comdat\n.weak inline\ninline: il $3,1\nbi $0")
	for i := range 6 {
		switch align := 1 << (4 * g.IntN(2)); g.IntN(4) {
		case 0:
			g.line(".section .rodata.cst16,\"aM\",@progbits,16\n.balign 16\n.Ls%d: .long 1,2,3,%d", i, g.IntN(4))
		default:
			g.line(".section .rodata.str1.%d,\"aMS\",@progbits,1\n.balign %[1]d\n.Ls%d: .string %q", align, i,
				g.oneOf("", "a", "ba", "cba", "hello, world", "world", "sixteen bytes...and more", "and more", fmt.Sprint(g.IntN(30))))
		}
	}
	return g.String()
}

func (g *generator) section(global, local string) {
	kind := g.oneOf(
		`.text,"ax"`, `.text,"ax"`, `.text.`+global+`,"ax"`, `.text.startup,"ax"`, `.text.unlikely,"ax"`, `.init,"ax"`, `.code,"ax"`,
		`.data,"aw"`, `.data.`+global+`,"aw"`, `.rodata,"a"`, `.table,"a"`, `vars,"aw"`, `.init_array,"aw"`, `.data.rel.ro,"aw"`,
		`.bss,"aw",@nobits`, `.zeros,"aw",@nobits`, `.toe,"a",@nobits`)
	g.line(".section %s\n.balign %d\n.global %s\n%[3]s:", kind, 4<<g.IntN(6), global)
	if g.IntN(6) == 0 {
		g.line(".hidden %s", global)
	}
	for i := range 1 + g.IntN(4) {
		if i == 0 {
			g.line("%s:", local)
		}
		switch s := g.symbol(); {
		case strings.HasSuffix(kind, "@nobits"):
			g.line(".space %d", 1+g.IntN(50))
		case strings.HasSuffix(kind, `"ax"`):
			g.line(g.oneOf("brsl $0,%s", "bra %s", "ila $3,%s+4", "lqa $3,%s", "lqr $3,%s", "ilhu $3,%s@h", "iohl $3,%s@l", "hbrr .+8,%s"), s)
		default:
			g.line(g.oneOf(".long %s", ".long %s+8", ".long %s-.", ".long %s\n.long 7"), s)
		}
	}
}
