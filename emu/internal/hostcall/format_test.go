package hostcall

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/spukit/spukit/emu/internal/guestfs"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

// The host's library is asked only on request, since versions of glibc differ on malformed numbers.
var (
	liveCases = flag.Int("libc", 0, "compare this many random formats with the host's C library")
	record    = flag.Bool("record", false, "with -libc, store the host's answers in "+recorded)
)

// recorded holds answers of glibc 2.36, as testdata/oracle.c writes them.
const recorded = "testdata/glibc.tsv"

func TestFormatsMatchGlibc(t *testing.T) {
	answers, err := os.ReadFile(recorded)
	if *liveCases > 0 {
		if answers, err = askHost(t, *liveCases); err == nil && *record {
			err = os.WriteFile(recorded, answers, 0o644)
		}
	}
	testenv.Check(t, err)
	g := newGuest(t, "")
	for line := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(answers), "\r", "")), "\n") {
		field := strings.Split(line, "\t")
		run := map[string]func(kind, format, value string) string{"printf": g.printCase, "scanf": g.scanCase}[field[0]]
		testenv.Expect(t, fmt.Sprintf("%q", field[:4]), "["+run(field[1], field[2], field[3])+"]", field[4])
	}
}

func (g *guest) printCase(kind, format, value string) string {
	bits, _ := strconv.ParseUint(value, 16, 64)
	g.lay(listAt, map[string]any{"4": int(int32(bits)), "8": bits, "f": bits, "s": value}[kind])
	length := g.do("vsprintf", bufferAt, format, listAt, 0).value
	return string(g.spe.LocalStore[bufferAt:][:max(length, 0)])
}

func (g *guest) scanCase(kind, format, input string) string {
	const consumedAt = bufferAt + 256
	clear(g.spe.LocalStore[bufferAt:consumedAt])
	g.setWords(consumedAt, math.MaxUint32)
	g.lay(listAt, bufferAt, consumedAt)
	count := g.do("vsscanf", input, format, listAt, 0).value
	value := g.text(bufferAt)
	if size, err := strconv.Atoi(kind); err == nil {
		value = new(big.Int).SetBytes(g.spe.LocalStore[bufferAt:][:size]).Text(16)
	}
	return fmt.Sprintf("%d %d %s", count, int32(g.word(consumedAt)), value)
}

func askHost(t *testing.T, cases int) ([]byte, error) {
	oracle := filepath.Join(t.TempDir(), "oracle")
	if out, err := exec.Command(testenv.Tool(t, "cc"), "-w", "-o", oracle, "testdata/oracle.c").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	var questions strings.Builder
	r := dice{rand.New(rand.NewPCG(1, 2))}
	for range cases / 2 {
		fmt.Fprintf(&questions, "printf\t%s\nscanf\t%s\n", r.printCase(), r.scanCase())
	}
	ask := exec.Command(oracle)
	ask.Stdin = strings.NewReader(questions.String())
	return ask.Output()
}

type dice struct{ *rand.Rand }

// pick returns one of the choices, which bars separate.
func (r dice) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[r.IntN(len(all))]
}

func (r dice) printCase() string {
	spec := "%" + r.pick("||-|+| |#|0") + r.pick("|||-|+| |#|0") + r.pick("||1|5|12|24") + r.pick("|||.|.0|.1|.2|.3|.6|.12|.17|.30")
	bits := r.Uint64() >> r.IntN(80)
	if r.IntN(3) == 0 {
		bits = -bits
	}
	switch r.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("4\t%s%s%s\t%x", spec, r.pick("||h|hh"), r.pick("d|i|u|o|x|X|b"), uint32(bits))
	case 2:
		return fmt.Sprintf("8\t%s%s%s\t%x", spec, r.pick("ll|j"), r.pick("d|u|o|x|X"), bits)
	case 3:
		return r.pick(fmt.Sprintf("s\t%[1]ss\t|s\t%[1]ss\tsynergistic|4\t%[1]sc%%%%\t41|4\t%[1]sp\t%x", spec, bits&addressMask))
	}
	special := []float64{0, math.Inf(1), math.NaN(), 0.5, 1.5, 2.5, 0.0001, 0.00009999996, 99999.5, 1e6, 1e-310, 0x1.fffffffffffffp0, 0x1.08p0}
	value := []float64{special[r.IntN(len(special))], float64(r.IntN(4000)) / 16, r.Float64() * math.Pow10(r.IntN(40)-20)}[r.IntN(3)]
	return fmt.Sprintf("f\t%s%s\t%x", spec, r.pick("e|f|g|g|a|E|F|G|A|lf"), math.Float64bits(value)|bits&(1<<63))
}

func (r dice) scanCase() string {
	conversion := r.pick("4 d|4 i|4 u|4 x|4 o|1 hhd|2 hi|8 lld|8 llu|8 llx|8 lli|4 f|4 g|8 lf|8 le|8 la|s s|s c|s [0-9a-f]|s [^ .x]|s []1-]")
	kind, verb, _ := strings.Cut(conversion, " ")
	input := r.pick("||| |  ") + r.pick("||||-|+")
	for range r.IntN(3) + 1 {
		input += r.pick("0|1|7|9|42|129|4000000000|99999999999999999999|0x|0X1f|.|.5|e|e-3|E+40|e400|p2|f|inf|Infinity|nan| |,|]|")
	}
	width := r.pick("|||||1|3|6")
	// C says that a hexadecimal float with no digits does not match. glibc takes some for 0.
	if lower := strings.ToLower(input); strings.ContainsAny(verb[len(verb)-1:], "aefg") &&
		(strings.Contains(lower, "0x.") || strings.Contains(lower, "0x") && width == "3") {
		return r.scanCase()
	}
	return fmt.Sprintf("%s\t%s%%%s%s%s%%n\t%s", kind, r.pick("||||||| |1|%*c"), width, verb, r.pick("||||| |,"), input)
}

// The host cannot answer these: they depend on the SPU's sizes, or on more than one argument.
func TestFormatsOfTheSPU(t *testing.T) {
	g := newGuest(t, "")
	g.setWords(0x3000, 'w', 'i', 'd', 'e', 0)
	for _, c := range []struct {
		format string
		args   []any
		want   string
	}{
		{"%ld %zu %td %lx", []any{-1, -1, -2, -1}, "-1 4294967295 -2 ffffffff"},
		{"%Lf", []any{math.Float64bits(1.25)}, "1.250000"},
		{"%*d|%*d|%.*s|%.*d", []any{4, 1, -4, 2, 2, "abc", -1, 0}, "   1|2   |ab|0"},
		{"%2$s %1$*3$d %2$s", []any{7, "x", 3}, "x   7 x"},
		{"%s|%.3s|%ls|%.2ls|%lc", []any{0, 0, 0x3000, 0x3000, int('z')}, "(null)||wide|wi|z"},
		{"%y %d", []any{1}, "%y 1"},
	} {
		g.lay(listAt, c.args...)
		g.gives(len(c.want), "vsprintf", bufferAt, c.format, listAt, 0)
		testenv.Expect(t, c.format, g.text(bufferAt), c.want)
	}

	g.lay(listAt, 0x3000, 0x3005)
	g.gives(7, "vsnprintf", bufferAt, 4, "ab%ncde%hhnfg", listAt, 0)
	testenv.Expect(t, "truncated", g.text(bufferAt), "abc")
	testenv.Expect(t, "counts", [2]uint32{g.word(0x3000), g.word(0x3004)}, [2]uint32{2, 0x00050000 | 'i'})
	g.gives(3, "vsnprintf", 0, 0, "abc", listAt, 0)
	testenv.Expect(t, "the null buffer", g.word(0), 0)

	g.lay(listAt, 0x3000, 0x3004)
	g.gives(2, "vsscanf", "skip -2 % 3", "%*s %2$ld %% %1$zu", listAt, 0)
	testenv.Expect(t, "scanned", [3]uint32{g.word(0x3000), g.word(0x3004), g.word(0x3008)}, [3]uint32{3, 0xfffffffe, 'd'})
}

func TestArgumentsPassTheCallersFrameHeader(t *testing.T) {
	g := newGuest(t, "")
	g.lay(listAt, 1, 2, -1, -1, 3, 4)
	g.gives(4, "vprintf", "%d%d%d%d", listAt, listAt+32)
	testenv.Expect(t, "output", g.stdout.String(), "1234")
}

func TestFormatLimits(t *testing.T) {
	g := newGuest(t, "")
	g.lay(listAt, math.MinInt32, 1)
	g.fails(-1, guestfs.EOVERFLOW, "vprintf", "%*d", listAt, 0)
	g.fails(-1, guestfs.EOVERFLOW, "vprintf", "%99999999999999999999d", listAt, 0)
	g.fails(-1, guestfs.EOVERFLOW, "vprintf", strings.Repeat("%900000d", 100), listAt, 0)
	g.fails(-1, guestfs.EINVAL, "vprintf", "%", listAt, 0)
	testenv.Expect(t, "bytes printed", g.stdout.Len(), 0)
	g.fails(-1, guestfs.EFAULT, "vsprintf", isa.LocalStoreSize-2, "abc", listAt, 0)
	g.lay(listAt, isa.LocalStoreSize-2)
	g.fails(0, guestfs.EFAULT, "vsscanf", "abc", "%s", listAt, 0)
}

// FuzzFormats gives printf and scanf any format, and pointers to anywhere.
func FuzzFormats(f *testing.F) {
	f.Add("%-+08.3f %s %n%2$lld", "1.5e3 x", uint64(0x3ff8000000000000))
	f.Add("%*.*a%[^]a-z]%hhn%ls", "0x1.8p1]", uint64(0x3ffff)<<32)
	f.Add("%9999$c%%%", "nan(", ^uint64(0))
	g := newGuest(f, "")
	f.Fuzz(func(t *testing.T, format, input string, value uint64) {
		if len(format)+len(input) > 4096 {
			t.Skip()
		}
		g.t = t
		clear(g.spe.LocalStore[:])
		g.lay(listAt, value, input, value, value>>7, bufferAt)
		g.stdout.Reset()
		if got := g.do("vprintf", format, listAt, 0); got.errno == 0 && got.value != g.stdout.Len() || g.stdout.Len() > maxOutput {
			t.Errorf("printf returned %v and printed %d bytes", got, g.stdout.Len())
		}
		if got := g.do("vsscanf", input, format, listAt, 0); got.value < -1 || got.value > strings.Count(format, "%") {
			t.Errorf("scanf returned %v", got)
		}
	})
}
