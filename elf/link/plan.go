package link

import (
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link/internal/script"
)

// A step of the layout is an action or an output section.
type step struct {
	action *script.Action
	out    *output
}

// An output is a section of the result.
type output struct {
	spec     *script.OutputSection
	name     string
	items    []*item
	shared   *sharedAddress // the OVERLAY statement that it is part of, or nil
	position int            // among the members of shared

	kind    elf.SectionType
	flags   elf.SectionFlags
	entSize uint32
	inputs  int // how many input sections it has

	addr, loadAddr, size, align uint32
	present                     bool   // it is not left out for being empty
	stored                      bool   // AT> gives its load address
	gaps                        []byte // the pattern that fills them

	overlay, region int // their numbers, from 1, if it is an overlay

	index  int // in the result's sections
	offset uint32
}

// An item is a statement inside an output section and what it holds.
type item struct {
	*script.Item
	sections []*section
	offset   uint32 // where it starts in the output section
	bytes    []byte // the value of a data statement, or the pattern of a FILL
}

// A sharedAddress is an OVERLAY statement.
type sharedAddress struct {
	*script.Overlay
	members []*output
}

const discardName = "/DISCARD/"

func (o *output) isLoaded() bool { return o.present && o.flags&elf.Alloc != 0 }
func (o *output) end() uint64    { return uint64(o.addr) + uint64(o.size) }

func (o *output) sections(yield func(*section) bool) {
	for _, it := range o.items {
		for _, s := range it.sections {
			if !s.discarded && !yield(s) {
				return
			}
		}
	}
}

func (l *linker) addOutput(spec *script.OutputSection) *output {
	o := &output{spec: spec, name: spec.Name.Text}
	for _, e := range []*script.Expr{spec.Addr, spec.LoadAddr, spec.Align} {
		l.use(e)
	}
	for _, it := range spec.Body.Items {
		o.items = append(o.items, &item{Item: it})
		if it.Action != nil {
			l.declare(it.Action)
		} else if it.Data != nil {
			l.use(it.Data.Value)
		}
	}
	l.plan = append(l.plan, &step{out: o})
	return o
}

// addOverlayStatement adds sections that start at one address, and for each the
// symbols __load_start_NAME and __load_stop_NAME.
func (l *linker) addOverlayStatement(spec *script.Overlay) *sharedAddress {
	shared := &sharedAddress{Overlay: spec}
	l.use(spec.Addr)
	l.use(spec.LoadAddr)
	var names []string
	for _, s := range spec.Sections {
		body := script.Body{Items: s.Body.Items, Trailers: slices.Concat(spec.Trailers, s.Body.Trailers)}
		o := l.addOutput(&script.OutputSection{Name: s.Name, SubAlign: spec.SubAlign, Body: body})
		o.position = len(names)
		o.shared, shared.members, names = shared, append(shared.members, o), append(names, o.name)
	}
	for _, name := range names {
		plain := strings.Map(func(r rune) rune {
			if isIdentifier("_" + string(r)) {
				return r
			}
			return -1
		}, name)
		start := &script.Expr{Kind: script.Call, Text: "LOADADDR", Name: name}
		size := &script.Expr{Kind: script.Call, Text: "SIZEOF", Name: name}
		l.addAction(provide("__load_start_"+plain, start))
		l.addAction(provide("__load_stop_"+plain, &script.Expr{Kind: script.Binary, Text: "+", Args: []*script.Expr{start, size}}))
	}
	if spec.NoCrossRefs {
		l.crossRefs = append(l.crossRefs, crossRefRule{sections: names})
	}
	return shared
}

func provide(name string, value *script.Expr) *script.Action {
	return &script.Action{Provide: &script.Provide{
		Keyword: "PROVIDE", Assignment: &script.Assignment{Target: script.Target{Symbol: name}, Value: value},
	}}
}

// isIdentifier reports whether C could use the name.
func isIdentifier(name string) bool {
	for i, c := range name {
		if c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}

// stepOf returns the index in the plan of the output section with that name, or -1.
func (l *linker) stepOf(name string) int {
	return slices.IndexFunc(l.plan, func(s *step) bool { return s.out != nil && s.out.name == name })
}

// after returns where a section goes that is to follow the step at an index.
// Assignments to symbols belong to the section before them, and one to the
// location counter prepares the section after it.
func (l *linker) after(index int) int {
	moves := -1
	for i := index + 1; i < len(l.plan); i++ {
		s := l.plan[i]
		switch {
		case s.out == nil:
			if a := s.action.Assignment; moves < 0 && a != nil && a.Target.Symbol == "." {
				moves = i
			}
		case index < 0 && moves >= 0:
			return i // the first section keeps the address that the script starts with
		case moves >= 0 && (s.out.inputs == 0 || s.out.flags&elf.Alloc != 0):
			return moves
		default:
			return i
		}
	}
	return len(l.plan)
}

// moveInsertions carries out INSERT. Input sections are assigned before it, so
// an inserted statement has the first pick wherever it ends up.
func (l *linker) moveInsertions() {
	for _, in := range l.inserts {
		moved := map[*step]bool{}
		for _, s := range in.steps {
			moved[s] = true
		}
		steps := slices.DeleteFunc(slices.Clone(l.plan), func(s *step) bool { return !moved[s] })
		l.plan = slices.DeleteFunc(l.plan, func(s *step) bool { return moved[s] })
		at := l.stepOf(in.Section.Text)
		if at < 0 {
			l.errorf(l.placeIn(in.Section.Pos), "INSERT names %s, but the layout has no such section", in.Section.Text)
			return
		}
		if in.Before {
			for at--; at >= 0 && l.plan[at].out == nil; {
				at--
			}
		}
		l.plan = slices.Insert(l.plan, l.after(at), steps...)
	}
}

// describe works out an output section's type and flags from what it holds.
func (o *output) describe() {
	o.kind, o.flags, o.entSize, o.inputs = elf.NoBits, 0, 0, 0
	for s := range o.sections {
		o.include(s)
	}
	for _, it := range o.items {
		if it.Data != nil && o.kind == elf.NoBits {
			o.kind = elf.ProgBits
		}
		if o.inputs == 0 && it.Data != nil {
			o.flags |= elf.Alloc
		}
	}
	if o.flags == 0 && o.inputs == 0 {
		o.flags = elf.Alloc | elf.Write
	}
	switch o.spec.Type {
	case "NOLOAD":
		o.kind = elf.NoBits
	case "READONLY":
		o.flags &^= elf.Write
	case "DSECT", "COPY", "INFO", "OVERLAY":
		o.flags &^= elf.Alloc
	}
}

func (o *output) include(s *section) {
	const merging = elf.Merge | elf.Strings
	if o.inputs++; o.inputs == 1 {
		o.flags, o.entSize = s.Flags&merging, s.EntSize
	} else if o.flags&merging != s.Flags&merging || o.entSize != s.EntSize {
		o.flags, o.entSize = o.flags&^merging, 0
	}
	o.flags |= s.Flags & (elf.Alloc | elf.Write | elf.Exec | elf.TLS)
	if o.kind == elf.NoBits {
		o.kind = s.Type
	} else if s.Type != elf.NoBits && s.Type != o.kind {
		o.kind = elf.ProgBits
	}
}
