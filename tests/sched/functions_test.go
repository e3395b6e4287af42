package sched

import (
	"bytes"
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/asm/sched"
	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

var functions = flag.Uint64("functions", testenv.Quota(200), "how many random functions to try")

// A piece of a random function is some text round other pieces. Any piece can be left out, which is how a failure is shrunk.
type piece struct {
	head, tail string
	body       []*piece
}

func (p *piece) String() string {
	text := p.head
	for _, inner := range p.body {
		text += inner.String()
	}
	return text + p.tail
}

// A random function has the registers of a random program, all as arguments. Its loops count in further ones.
const (
	firstCounter = 40 // and three for each level of loops
	deepest      = 3
)

type functionWriter struct {
	*generator
	exits []string // the labels after the loops that are open
	calls bool
}

// written returns what a part of the generator writes.
func (w *functionWriter) written(write func()) string {
	w.Reset()
	write()
	return w.String()
}

func (w *functionWriter) text(format string, args ...any) string {
	return "\t" + strings.ReplaceAll(fmt.Sprintf(format, args...), "; ", "\n\t") + "\n"
}

func oneOf[T any](w *functionWriter, choices ...T) T { return choices[w.IntN(len(choices))] }

// simple returns an instruction, or a few of the kind that some pass looks for.
func (w *functionWriter) simple() *piece {
	x, y, p := w.value(), w.value(), w.pointer()
	switch w.IntN(26) {
	case 0, 1:
		return &piece{head: w.text("%s $%d, $%[2]d, $%d", oneOf(w, "a", "a", "ah", "xor", "or", "and", "fa"), x, y)}
	case 2:
		return &piece{head: w.text("lr $%d, $%d", x, oneOf(w, y, y, p, counter))}
	case 3:
		return &piece{head: w.text("%s $%d, $%d, %d", oneOf(w, "shli", "roti", "rothi", "andi", "ai", "rotqbyi", "ori"), x, y, oneOf(w, 0, 8, 16))}
	case 4:
		return &piece{head: w.text("lqd $%d, 0($%d); rotqby $%[1]d, $%[1]d, $%[2]d; a $%[3]d, $%[3]d, $%[1]d", scratch, p, x)}
	case 5:
		return &piece{head: w.text("lqd $%d, 0($%d); cwd $5, 0($%[2]d); shufb $%[1]d, $%[3]d, $%[1]d, $5; stqd $%[1]d, 0($%[2]d)", scratch, p, x)}
	case 6:
		return &piece{head: w.text("lqr $%d, area; a $%[1]d, $%[1]d, $%d; stqr $%[1]d, area", scratch, x)}
	case 7:
		if w.IntN(6) == 0 {
			return &piece{head: w.text(oneOf(w, "wrch $MFC_WrTagMask, $%d", "rdch $%d, $MFC_RdTagMask", "fscrrd $%d", "fscrwr $%d"), x)}
		}
		return &piece{head: w.text("%s $%d, %d", oneOf(w, "il", "ilh", "fsmbi"), x, oneOf(w, 0, 1, -1, 255))}
	case 15, 16: // an if round a store to what it has tested
		end := w.label()
		return &piece{head: w.text("lqd $%d, 16($%d); cgt $5, $%[1]d, $%[3]d; brz $5, %s; stqd $%d, 16($%[2]d)", scratch, p, x, end, y) + end + ":\n"}
	case 8, 9, 10, 11, 12, 13, 14:
		return &piece{head: w.written(w.access)}
	}
	return &piece{head: w.written(w.arithmetic)}
}

// test returns a branch to a label that is sometimes taken.
func (w *functionWriter) test(to string) string {
	x, branch := w.value(), oneOf(w, "brz", "brnz", "brhz", "brhnz")
	switch w.IntN(5) {
	case 0:
		return w.text("%s $5, $%d, $%d; %s $5, %s", oneOf(w, "cgt", "clgt", "fcgt", "cgth", "cgtb"), x, w.value(), branch, to)
	case 1:
		return w.text("%s $5, $%d, %d; %s $5, %s", oneOf(w, "ceqi", "cgti", "clgti"), oneOf(w, counter, limit, firstCounter), w.IntN(4), branch, to)
	case 2:
		return w.text("%s $%d, %s", branch, x, to)
	}
	return w.text("andi $5, $%d, %d; %s $5, %s", x, oneOf(w, 1, 3, 8), branch, to)
}

func (w *functionWriter) pieces(most, depth int) (list []*piece) {
	for range 1 + w.IntN(most) {
		switch n := w.IntN(40); {
		case n < 2*(deepest-len(w.exits)) && depth > 0:
			list = append(list, w.loop(depth-1))
		case n == 6 || n == 7:
			end := w.label()
			list = append(list, &piece{w.test(end), end + ":\n", w.pieces(3, depth-1)})
		case n == 8:
			other, end := w.label(), w.label()
			first := &piece{w.test(other), w.text("br %s", end) + other + ":\n", w.pieces(3, depth-1)}
			list = append(list, &piece{tail: end + ":\n", body: append([]*piece{first}, w.pieces(3, depth-1)...)})
		case n == 9 && len(w.exits) > 0 && w.IntN(2) == 0:
			list = append(list, &piece{head: w.test(oneOf(w, append(w.exits, ".Lreturn")...))})
		case n == 10 && w.calls:
			list = append(list, &piece{head: w.text("%s", oneOf(w, "brsl $lr, leaf", "brsl $lr, leaf", "brsl $lr, middle", "ila $2, leaf; bisl $lr, $2"))})
		default:
			list = append(list, w.simple())
		}
	}
	return list
}

// loop returns a loop that is counted in one of several ways. Only an innermost one has a long trip count.
func (w *functionWriter) loop(depth int) *piece {
	top, done := w.label(), w.label()
	i := firstCounter + 3*len(w.exits)
	w.exits = append(w.exits, done)
	body := w.pieces(oneOf(w, 2, 4, 8, 16), oneOf(w, 0, depth))
	w.exits = w.exits[:len(w.exits)-1]
	steps := w.steps()
	for _, step := range steps {
		body = slices.Insert(body, oneOf(w, len(body), w.IntN(len(body)+1)), &piece{head: w.text("%s", step)})
	}
	count := oneOf(w, fmt.Sprintf("lr $%d, $%d", i, counter), fmt.Sprintf("lr $%d, $%d", i, counter), fmt.Sprintf("il $%d, %d", i, oneOf(w, 1, 2, 3, 4, 7, 8, 16, 33)))
	if strings.Contains((&piece{body: body}).String(), "# loop") {
		count = oneOf(w, fmt.Sprintf("lr $%d, $%d", i, limit), fmt.Sprintf("il $%d, %d", i, 1+w.IntN(3)))
	}
	// In these, I is the count, J a second register and C a condition.
	style := oneOf(w, [][3]string{
		{"", "", "ai I, I, -1; brnz I, TOP"},
		{"", "", "ai I, I, -1; brnz I, TOP"},
		{"", "ai I, I, -1", "brnz I, TOP"},
		{"ai I, I, -1", "brz I, DONE", "ai I, I, -1; br TOP"},
		{"il J, 0", "", "ai J, J, 1; cgt C, I, J; brnz C, TOP"},
		{"il J, 0", "", "ai J, J, 3; clgt C, J, I; brz C, TOP"},
		{"shli I, I, 4; a I, I, $9; lr J, $9", "lqd $12, 0(J)", "ai J, J, 16; ceq C, I, J; brz C, TOP"},
		{"shli I, I, 4; a I, I, $10; lr J, $10", "clgt C, I, J; brz C, DONE", "stqd $13, 0(J); ai J, J, 16; br TOP"},
		{"shli I, I, 4", "ai I, I, -16; lqx $13, $11, I", "stqx $12, $10, I; brnz I, TOP"},
		{"", "", "ai I, I, -2; cgti C, I, 0; brhnz C, TOP"},
	}...)
	names := strings.NewReplacer("TOP", top, "DONE", done, "I", fmt.Sprint("$", i), "J", fmt.Sprint("$", i+1), "C", fmt.Sprint("$", i+2))
	part := func(n int) string { return w.text("%s", names.Replace(style[n])) }
	return &piece{w.text("%s", count) + part(0) + top + ": # loop\n" + part(1), part(2) + done + ":\n", body}
}

// randomFunction returns a source with kernel, and the functions that it calls.
func randomFunction(g *generator) *piece {
	g.values = min(g.values, 20)
	w := &functionWriter{generator: g}
	leaf := &piece{"leaf:\n", w.text("bi $lr"), w.pieces(6, 0)}
	const enter, leave = "stqd $lr, 16($sp); stqd $sp, -32($sp); ai $sp, $sp, -32", "ai $sp, $sp, 32; lqd $lr, 16($sp); bi $lr"
	middle := &piece{"middle:\n" + w.text(enter), w.text("brsl $lr, leaf; %s", leave), w.pieces(3, 0)}
	kernel := &piece{head: w.text(".balign 8") + "kernel:\n", tail: ".Lreturn:\n" + w.text("bi $lr")}
	if w.IntN(2) == 0 {
		kernel.head += w.text("# sched-fixed-address")
	}
	if w.calls = w.IntN(3) == 0; w.calls {
		kernel.head, kernel.tail = kernel.head+w.text(enter), ".Lreturn:\n"+w.text(leave)
	}
	kernel.head += w.text("il $%d, 0", firstCounter)
	kernel.body = slices.Concat(w.pieces(3, 1), []*piece{w.loop(deepest - 1)}, w.pieces(4, 2))
	// The alignment keeps the area in one place, however long the code is.
	return &piece{tail: w.text(".bss; .balign 0x10000") + "area:" + w.text(".space %d", areaBytes), body: []*piece{kernel, middle, leaf}}
}

// A trial is how a random function is scheduled and called.
type trial struct {
	options   sched.Options
	arguments [][]uint32
}

func newTrial(g *generator) trial {
	r := trial{options: sched.Options{Chip: g.chip, Results: []int{0, 0, 1, 16}[g.IntN(4)], NoPolling: g.IntN(2) == 0}}
	if r.options.Assembler.Library = spukit.Library(); g.IntN(4) == 0 {
		r.options.Steps = sched.Steps(1 + g.IntN(int(sched.AllSteps)))
	}
	for _, trips := range []uint32{1, 2 + g.Uint32N(4), 6 + g.Uint32N(12), 18 + g.Uint32N(24), 18 + g.Uint32N(24)} {
		arguments := []uint32{trips, 1 + g.Uint32N(3), 0, 0, 16 * g.Uint32N(3), 0}
		spread := []uint32{4, 16, 16, 64, 0x4000}[g.IntN(5)]
		for range pointers {
			arguments = append(arguments, areaAddress+0x4000+spread*g.Uint32N(5))
		}
		if g.IntN(4) == 0 {
			arguments[len(arguments)-1-g.IntN(pointers)] = areaAddress - 16*g.Uint32N(4)
		}
		r.arguments = append(r.arguments, arguments)
	}
	// The function may break a promise, so then it is not run. The scheduler's own check must still pass.
	if g.IntN(6) == 0 {
		r.options.NoAlias, r.options.InBounds, r.options.Reassociate, r.arguments = g.IntN(2) == 0, g.IntN(2) == 0, g.IntN(2) == 0, nil
	}
	return r
}

func tryBuild(text []byte) (*elf.Image, error) {
	image, _, err := spukit.Build([]spukit.File{{Name: "kernel.s", Data: text}}, spukit.Options{Call: "kernel"})
	return image, err
}

// difference runs two programs on each of the trial's arguments, and says how they differ.
func (r trial) difference(t *testing.T, before *elf.Image, changed []byte, results int) string {
	after, err := tryBuild(changed)
	if err != nil {
		return fmt.Sprint("the result does not build: ", err)
	}
	for _, arguments := range r.arguments {
		want, err := tryCall(t, before, "kernel", r.options.Chip, arguments...)
		if err != nil {
			return fmt.Sprintf("an error in the original with %#x: %v", arguments, err)
		}
		got, err := tryCall(t, after, "kernel", r.options.Chip, arguments...)
		switch {
		case err != nil:
			return fmt.Sprintf("the result fails with %#x: %v", arguments, err)
		case !slices.Equal(got.Registers[3:3+results], want.Registers[3:3+results]), !slices.Equal(got.Registers[isa.FirstPreserved:], want.Registers[isa.FirstPreserved:]):
			return fmt.Sprintf("registers differ with %#x", arguments)
		case !bytes.Equal(got.memory, want.memory), got.FPSCR != want.FPSCR:
			return fmt.Sprintf("memory or the flags differ with %#x", arguments)
		}
	}
	return ""
}

// fault schedules a source, and says what is wrong with the result. One that does not build has no fault.
func (r trial) fault(t *testing.T, text string) (fault string, result *sched.Result) {
	before, err := tryBuild([]byte(text))
	if err != nil {
		return "", nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			fault = fmt.Sprintf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if result, err = sched.Schedule("kernel.s", []byte(text), r.options); err != nil {
		return err.Error(), nil
	}
	if len(result.Skipped) > 0 {
		return fmt.Sprint("left alone: ", result.Skipped), result
	}
	results := r.options.Results
	if results == 0 {
		results = 16
	}
	return r.difference(t, before, result.Source, results), result
}

// shrink leaves out every piece, or the text round its body, that a failure does not need.
func shrink(p *piece, fails func() bool) {
	for i := 0; i < len(p.body); {
		whole := p.body
		if p.body = slices.Concat(whole[:i], whole[i+1:]); fails() {
			continue
		}
		if p.body = slices.Concat(whole[:i], whole[i].body, whole[i+1:]); len(whole[i].body) > 0 && whole[i].head != "" && !strings.Contains(whole[i].tail, "bi $lr") && fails() {
			continue
		}
		p.body = whole
		shrink(whole[i], fails)
		i++
	}
}

func TestRandomFunctions(t *testing.T) {
	t.Parallel()
	checks, failures := map[sched.Check]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+*functions && failures < 3; seed++ {
		g := newGenerator(seed)
		source, r := randomFunction(g), newTrial(g)
		fault, result := r.fault(t, source.String())
		if fault == "" && result == nil {
			t.Fatalf("seed %d does not build:\n%v", seed, source)
		}
		if fault == "" {
			for _, f := range result.Functions {
				checks[f.Check]++
			}
			continue
		}
		failures++
		shrink(source, func() bool {
			now, _ := r.fault(t, source.String())
			return now != "" && now[:6] == fault[:6]
		})
		fault, _ = r.fault(t, source.String())
		r.options.Assembler.Library = nil // which would fill the message
		t.Errorf("seed %d, %+v: %s\n%v", seed, r.options, fault, source)
	}
	t.Logf("of the changed functions, %d were proved equal, %d tested and %d neither", checks[sched.Proved], checks[sched.Tested], checks[sched.Untested])
	if checks[sched.Proved] < int(*functions/4) || checks[sched.Untested] > int(*functions/20) {
		t.Error("the check says too little")
	}
}

// With this seed, the proof's work runs out between two nested joins.
func TestProofThatEndsInsideABranch(t *testing.T) {
	g := newGenerator(1004500)
	source, r := randomFunction(g), newTrial(g)
	if fault, _ := r.fault(t, source.String()); fault != "" {
		t.Error(fault)
	}
}

// The comparison must be able to fail, as it does when the scheduler is promised what is not so.
func TestRandomFunctionsShowAFalsePromise(t *testing.T) {
	for seed := range uint64(100) {
		g := newGenerator(seed)
		source, r := randomFunction(g), newTrial(g)
		r.options.NoAlias = true
		if fault, _ := r.fault(t, source.String()); strings.Contains(fault, " differ with ") {
			return
		}
	}
	t.Error("no function shows that its pointers overlap")
}

// Random functions that once came out wrong, after shrinking.
func TestFormerFaults(t *testing.T) {
	for _, path := range glob(t, "tests/sched/testdata/faults/*.s") {
		for _, chip := range []isa.Chip{isa.Cell, isa.PowerXCell} {
			r := trial{options: sched.Options{Chip: chip}, arguments: [][]uint32{{5, 2, 0, 0, 16, 0, areaAddress, areaAddress + 0x1000, areaAddress + 0x2000}}}
			if fault, result := r.fault(t, string(read(t, path))); fault != "" || result == nil {
				t.Errorf("%s on the %v: %s", path, chip, fault)
			}
		}
	}
}
