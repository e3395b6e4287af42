package overlay

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/isa"
)

// Code is a section of instructions.
type Code struct {
	Name    string
	Data    []byte
	Symbols []elf.Symbol // with offsets into Data for values
}

// A Place is an offset into one of several sections of Code.
type Place struct {
	Section int
	Offset  uint32
}

// A Resolver tells where the direct branch at a place goes, if that is code.
type Resolver func(at Place, branch isa.Inst) (Place, bool)

// A Function is a run of code with one entry, and what it needs of the stack.
type Function struct {
	Name  string
	Local bool
	Frame uint32 // its own bytes
	Depth uint32 // with those of the deepest chain of calls from it
	Calls []Call
	Root  bool // nothing is known to call it

	start   Place
	end     uint32
	sized   bool // its symbol says where it ends
	unnamed bool
	isData  bool
	deepest *Function
	visit   visitState
}

// A Call is a way from one function into another.
type Call struct {
	Callee *Function
	Tail   bool // a branch that does not come back

	held uint32 // the bytes of the caller's frame that stay meanwhile
}

// graph divides sections into functions.
type graph struct {
	code      []Code
	resolve   Resolver
	functions [][]*Function // of each section, in order, without gaps
}

func isCall(inst isa.Inst) bool { return inst.Op() == isa.BRSL || inst.Op() == isa.BRASL }

func isDirectBranch(inst isa.Inst) bool {
	return inst.Info().Has(isa.Branch) && !inst.Info().Has(isa.Indirect)
}

// findFunctions starts a function at each function symbol and each place that
// is called, and, outside functions of known size, at each global label.
func (g *graph) findFunctions() {
	g.functions = make([][]*Function, len(g.code))
	for section := range g.code {
		g.divide(section, nil)
	}
	called := make([][]uint32, len(g.code))
	for _, functions := range g.functions {
		for _, f := range functions {
			for at, inst := range g.instructions(f) {
				if !isCall(inst) {
					continue
				}
				if to, ok := g.resolve(at, inst); ok && to != (Place{at.Section, at.Offset + 4}) {
					called[to.Section] = append(called[to.Section], to.Offset)
				}
			}
		}
	}
	for section := range g.code {
		g.divide(section, called[section])
	}
}

func (g *graph) instructions(f *Function) iter.Seq2[Place, isa.Inst] {
	return func(yield func(Place, isa.Inst) bool) {
		for offset := (f.start.Offset + 3) &^ 3; !f.isData && offset+4 <= f.end; offset += 4 {
			if !yield(Place{f.start.Section, offset}, instAt(g.code[f.start.Section].Data, offset)) {
				return
			}
		}
	}
}

func (g *graph) divide(section int, called []uint32) {
	code := &g.code[section]
	size := uint32(len(code.Data))
	slices.Sort(called)
	isCalled := func(offset uint32) bool { _, found := slices.BinarySearch(called, offset); return found }
	starts := slices.Clone(code.Symbols)
	for _, offset := range slices.Compact(slices.Clone(called)) {
		starts = append(starts, elf.Symbol{Value: offset})
	}
	// Of the names for one place, the one that says most comes first.
	slices.SortStableFunc(starts, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(b.Type, a.Type), cmp.Compare(b.Size, a.Size), cmp.Compare(b.Bind&1, a.Bind&1))
	})
	var functions []*Function
	var covered uint32 // up to here
	closeAt := func(offset uint32) {
		if n := len(functions); n > 0 && (!functions[n-1].sized || covered > offset) {
			functions[n-1].end = offset
		} else if covered < offset {
			functions = append(functions, g.newFunction(section, elf.Symbol{Value: covered}, offset))
		}
	}
	for _, s := range starts {
		isEntry := s.Type != elf.NoType || isCalled(s.Value) || s.Bind != elf.Local && s.Value >= covered
		if n := len(functions); !isEntry || s.Value >= size || n > 0 && functions[n-1].start.Offset == s.Value {
			continue
		}
		closeAt(s.Value)
		covered = s.Value + min(s.Size, size-s.Value)
		functions = append(functions, g.newFunction(section, s, covered))
	}
	closeAt(size)
	g.functions[section] = functions
}

func (g *graph) newFunction(section int, s elf.Symbol, end uint32) *Function {
	f := &Function{
		Name: s.Name, Local: s.Bind == elf.Local, Root: true,
		start: Place{section, s.Value}, end: end, sized: s.Size > 0, unnamed: s.Name == "", isData: s.Type == elf.DataSymbol,
	}
	if f.unnamed {
		f.Name = fmt.Sprintf("%s+%x", g.code[section].Name, s.Value)
	}
	return f
}

// functionAt returns the function that holds a place, or nil.
func (g *graph) functionAt(at Place) *Function {
	functions := g.functions[at.Section]
	i := sort.Search(len(functions), func(i int) bool { return functions[i].end > at.Offset })
	if i == len(functions) || functions[i].isData {
		return nil
	}
	return functions[i]
}

func (f *Function) addCall(call Call) {
	if call.Callee == nil {
		return
	}
	i := slices.IndexFunc(f.Calls, func(c Call) bool { return c.Callee == call.Callee })
	if i < 0 {
		f.Calls = append(f.Calls, call)
		return
	}
	old := &f.Calls[i]
	old.Tail, old.held = old.Tail && call.Tail, max(old.held, call.held)
}
