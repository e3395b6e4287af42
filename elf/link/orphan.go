package link

import (
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link/internal/script"
)

// An orphan is an input section that no script mentions. It joins the output
// section of its name, or gets a new one after the sections of its class.
type class uint8

// The classes, in the order that a program has them.
const (
	noteClass class = iota
	codeClass
	constantClass
	variableClass
	zeroClass
	unloadedClass
	debugClass
)

// classLeaders names the section that orphans of a class follow.
var classLeaders = map[class]string{
	noteClass: ".interp", codeClass: ".text", constantClass: ".rodata", variableClass: ".data", zeroClass: ".bss", unloadedClass: ".comment",
}

func isDebugSection(name string) bool {
	return strings.HasPrefix(name, ".debug") || strings.HasPrefix(name, ".stab") || name == ".line"
}

func classify(name string, kind elf.SectionType, flags elf.SectionFlags) class {
	switch {
	case flags&elf.Alloc == 0 && isDebugSection(name):
		return debugClass
	case flags&elf.Alloc == 0:
		return unloadedClass
	case kind == elf.Note:
		return noteClass
	case kind == elf.NoBits:
		return zeroClass
	case flags&elf.Write != 0:
		return variableClass
	case flags&elf.Exec == 0:
		return constantClass
	default:
		return codeClass
	}
}

func (l *linker) placeOrphans(orphans []*section) {
	byName := map[string]*output{}
	for _, s := range slices.Backward(l.plan) {
		if s.out != nil {
			byName[s.out.name] = s.out
		}
	}
	var added [debugClass + 1][]*step
	var classes []class // in the order of their first orphan
	tails := map[*output]*item{}
	var apart map[*section]bool
	if l.Relocatable {
		apart = l.groupedSections()
	}
	for _, s := range orphans {
		name := s.Name
		if s.index == elf.Common {
			name = ".bss"
		}
		o := byName[name]
		if o == nil || apart[s] {
			o = &output{name: name, spec: &script.OutputSection{}}
			if s.Flags&elf.Alloc == 0 || l.Relocatable {
				o.spec.Addr = &script.Expr{Kind: script.Number}
			}
			c := classify(s.Name, s.Type, s.Flags)
			if _, fixed := l.SectionStart[name]; fixed {
				c = debugClass // at the end, where its address moves nothing else
			}
			if added[c] == nil {
				classes = append(classes, c)
			}
			if added[c] = append(added[c], &step{out: o}); !apart[s] {
				byName[name] = o
			}
		}
		if tails[o] == nil {
			tails[o] = &item{Item: &script.Item{}}
			o.items = append(o.items, tails[o])
		}
		s.out, tails[o].sections = o, append(tails[o].sections, s)
	}
	for o := range tails {
		o.describe()
	}
	for _, c := range classes {
		l.insertOrphans(c, added[c])
	}
}

func (l *linker) insertOrphans(c class, steps []*step) {
	if c == debugClass {
		l.plan = append(l.plan, steps...)
		return
	}
	leader := l.stepOf(classLeaders[c])
	if leader < 0 {
		leader = l.lastLike(c)
	}
	// Orphans stay in their leader's memory region, and out of an OVERLAY statement.
	if leader >= 0 && c != unloadedClass {
		o := l.plan[leader].out
		for _, s := range steps {
			s.out.spec.Body.Trailers = slices.DeleteFunc(slices.Clone(o.spec.Body.Trailers), func(t *script.Trailer) bool { return t.Fill != nil })
		}
		for o.shared != nil && l.plan[leader].out != o.shared.members[len(o.shared.members)-1] {
			leader++
		}
	}
	l.plan = slices.Insert(l.plan, l.after(leader), steps...)
}

// lastLike returns the last step with a section of the class, or else of the nearest class before it.
func (l *linker) lastLike(c class) int {
	found, best := -1, noteClass
	for i, s := range l.plan {
		if o := s.out; o != nil && o.inputs > 0 {
			other := classify(o.name, o.kind, o.flags)
			if c == zeroClass && other < c {
				other = noteClass // zeros go last, where they take no room in the file
			}
			if other <= c && other >= best {
				found, best = i, other
			}
		}
	}
	return found
}
