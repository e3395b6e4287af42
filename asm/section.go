package asm

import (
	"strings"

	"github.com/spukit/spukit/asm/internal/syntax"
	"github.com/spukit/spukit/elf"
)

// A sectionKey tells sections apart. Two may share a name.
type sectionKey struct {
	name     string
	group    string
	linkedTo string // the symbol whose section this one describes
	unique   int64  // the number after "unique", plus one
	retained bool
}

type section struct {
	sectionKey
	kind      elf.SectionType
	flags     elf.SectionFlags
	entrySize uint32
	comdat    bool
	alignment int64
	alignedAt place // what asked for the alignment
	openedAt  place
	index     int
	symbol    *symbol

	refusedCode bool // it has no contents, and an instruction in it has been reported

	subsections map[int64]*subsection

	// Set by layout.
	fragments  []*fragment
	size       int64
	paddedSize int64 // rounded up to the alignment
	data       []byte
	relocs     []pendingReloc
}

// The sections that every object has.
const (
	textIndex = iota
	dataIndex
	bssIndex
)

// maxSections keeps the headers, relocations' included, within ELF's 16-bit indexes.
const maxSections = 32000

// A knownSection gives the attributes that a name implies.
type knownSection struct {
	name   string
	family bool // name.anything is one too
	kind   elf.SectionType
	flags  elf.SectionFlags
}

var knownSections = []knownSection{
	{".text", true, elf.ProgBits, elf.Alloc | elf.Exec},
	{".data", true, elf.ProgBits, elf.Alloc | elf.Write},
	{".bss", true, elf.NoBits, elf.Alloc | elf.Write},
	{".rodata", true, elf.ProgBits, elf.Alloc},
	{".data1", false, elf.ProgBits, elf.Alloc | elf.Write},
	{".rodata1", false, elf.ProgBits, elf.Alloc},
	{".init", false, elf.ProgBits, elf.Alloc | elf.Exec},
	{".fini", false, elf.ProgBits, elf.Alloc | elf.Exec},
	{".plt", false, elf.ProgBits, elf.Alloc | elf.Exec},
	{".got", false, elf.ProgBits, elf.Alloc | elf.Write},
	{".init_array", true, elf.InitArray, elf.Alloc | elf.Write},
	{".fini_array", true, elf.FiniArray, elf.Alloc | elf.Write},
	{".preinit_array", true, elf.PreinitArray, elf.Alloc | elf.Write},
	{".tdata", true, elf.ProgBits, elf.Alloc | elf.Write | elf.TLS},
	{".tbss", true, elf.NoBits, elf.Alloc | elf.Write | elf.TLS},
	{".noinit", true, elf.NoBits, elf.Alloc | elf.Write},
	{".persistent.bss", false, elf.NoBits, elf.Alloc | elf.Write},
	{".persistent", true, elf.ProgBits, elf.Alloc | elf.Write},
	{".gnu.linkonce.b", true, elf.NoBits, elf.Alloc | elf.Write},
	{".note.GNU-stack", false, elf.ProgBits, 0},
	{".note", true, elf.Note, 0},
	{".toe", false, elf.NoBits, elf.Alloc},
	{"._ea", false, elf.ProgBits, elf.Write},
}

func findKnownSection(name string) (knownSection, bool) {
	for _, known := range knownSections {
		if rest, ok := strings.CutPrefix(name, known.name); ok && (rest == "" || known.family && rest[0] == '.') {
			return known, true
		}
	}
	return knownSection{kind: elf.ProgBits}, false
}

// A sectionRequest is what a .section directive says. What it leaves out is zero.
type sectionRequest struct {
	sectionKey
	kind       elf.SectionType
	flags      elf.SectionFlags
	entrySize  uint32
	comdat     bool
	subsection int64
}

// openSection finds or makes a section.
func (a *assembler) openSection(r sectionRequest) *section {
	if s := a.sectionsByKey[r.sectionKey]; s != nil {
		return s
	}
	known, _ := findKnownSection(r.name)
	s := &section{
		sectionKey: r.sectionKey, kind: r.kind, flags: r.flags, entrySize: r.entrySize, comdat: r.comdat,
		alignment: 1, index: len(a.sections), subsections: map[int64]*subsection{},
	}
	if s.kind == 0 || known.kind >= elf.InitArray {
		s.kind = known.kind
	}
	if !known.conflicts(r.flags) {
		s.flags |= known.flags
	}
	if s.kind >= elf.InitArray && s.kind <= elf.PreinitArray {
		s.entrySize = 4
	}
	s.symbol = a.newSymbol(s.name)
	s.symbol.definition, s.symbol.kind, s.symbol.fragment = label, elf.SectionSymbol, s.subsection(0).fragments[0]
	a.sections = append(a.sections, s)
	a.sectionsByKey[r.sectionKey] = s
	return s
}

// conflicts reports whether flags ask for more than the name implies, and so replace what it implies.
func (k knownSection) conflicts(flags elf.SectionFlags) bool {
	return flags&^k.flags&(elf.Alloc|elf.Write|elf.Exec|elf.TLS) != 0
}

// switchTo changes section, remembering the one that .previous goes back to.
func (a *assembler) switchTo(sub *subsection) {
	a.previous = a.subsection
	a.enter(sub)
}

func standardSection(index int) handler {
	return func(a *assembler) error { return a.switchSubsection(a.sections[index]) }
}

func (a *assembler) subsectionDirective() error {
	if a.fragment.section == a.structSection {
		return a.noContents()
	}
	return a.switchSubsection(a.fragment.section)
}

const maxSubsection = 1<<31 - 1

func (a *assembler) switchSubsection(s *section) error {
	var number int64
	if a.has(0) {
		var err error
		if number, err = a.boundedOperand(0, "a subsection's number", maxSubsection); err != nil {
			return err
		}
	}
	if s.subsections[number] == nil {
		if err := a.spend(tailWork, a.statementSpan()); err != nil {
			return err
		}
	}
	a.switchTo(s.subsection(number))
	return nil
}

func (a *assembler) previousSection() error {
	if a.previous == nil {
		a.warn(problemAt(a.head.Span, "there is no previous section, so this does nothing"))
		return nil
	}
	a.switchTo(a.previous)
	return nil
}

type savedSection struct{ current, previous *subsection }

func (a *assembler) pushSection() error {
	a.sectionStack = append(a.sectionStack, savedSection{a.subsection, a.previous})
	return a.changeSection(true)
}

func (a *assembler) popSection() error {
	last := len(a.sectionStack) - 1
	if last < 0 {
		a.warn(problemAt(a.head.Span, "there is no .pushsection for this, so it does nothing"))
		return nil
	}
	a.enter(a.sectionStack[last].current)
	a.previous, a.sectionStack = a.sectionStack[last].previous, a.sectionStack[:last]
	return nil
}

// startStruct handles ".struct offset": labels then become constants that count from it.
func (a *assembler) startStruct() error {
	offset, err := a.optionalOperand(0, 0)
	if err != nil {
		return err
	}
	sub := a.structSection.subsection(0)
	sub.fragments[0].zeros = offset
	a.switchTo(sub)
	return nil
}

func (a *assembler) sectionDirective() error { return a.changeSection(false) }

// changeSection handles
//
//	name [, subsection] [, "flags" [, @type] [, entry size] [, linked symbol] [, group [, comdat]] [, unique, id]]
func (a *assembler) changeSection(takesSubsection bool) error {
	a.spendIfExpanded(slowWork)
	fields := a.fields()
	if len(fields.spans) == 0 {
		return a.missingOperand()
	}
	var r sectionRequest
	var err error
	nameSpan := fields.spans[0]
	if r.name, err = fields.name("a section's name"); err != nil {
		return err
	}
	if text := fields.peek(); takesSubsection && text != "" && syntax.IsDigit(text[0]) {
		if r.subsection, err = fields.number("a subsection's number", maxSubsection); err != nil {
			return err
		}
	}
	if fields.more() {
		if err := a.readAttributes(&r, &fields); err != nil {
			return err
		}
	} else if _, known := findKnownSection("." + r.name); known && a.sectionsByKey[r.sectionKey] == nil {
		a.warn(problemAt(nameSpan, "a section named %s, without a dot or flags, is not loaded", r.name).note("did you mean .%s?", r.name))
	}
	if fields.more() {
		return problemAt(fields.spans[0], "unexpected operand").note("the form is %s", a.directive.usage)
	}
	if len(a.sections) >= maxSections {
		return problemAt(nameSpan, "there are more sections than the limit of %d", maxSections).fatal()
	}
	err = a.checkAttributes(r, nameSpan)
	s := a.openSection(r)
	if s.openedAt.origin == nil {
		s.openedAt = a.place(nameSpan)
		s.alignedAt = s.openedAt
	}
	a.switchTo(s.subsection(r.subsection))
	return err
}

func (a *assembler) attachToGroup() error {
	fields := a.fields()
	name, err := fields.name("the name of the group")
	if s := a.fragment.section; err == nil && s.group == "" {
		s.group = name
	}
	return err
}

// inSection runs emit in a section that the assembler keeps for itself.
func (a *assembler) inSection(r sectionRequest, emit func() error) error {
	defer a.enter(a.subsection)
	a.enter(a.openSection(r).subsection(0))
	return emit()
}

// identify handles .ident, which adds a string to .comment.
func (a *assembler) identify() error {
	comment := sectionRequest{sectionKey: sectionKey{name: ".comment"}, flags: elf.Merge | elf.Strings, entrySize: 1}
	return a.inSection(comment, func() error {
		if a.fragment.size() == 0 {
			if err := a.emit([]byte{0}); err != nil {
				return err
			}
		}
		return emitStrings(1, true)(a)
	})
}

// version handles .version, which adds a note of type NT_VERSION.
func (a *assembler) version() error {
	name, err := a.stringOperand(0)
	if err != nil {
		return err
	}
	return a.inSection(sectionRequest{sectionKey: sectionKey{name: ".note"}}, func() error {
		note := appendInteger(appendInteger(appendInteger(nil, int64(len(name)+1), 4), 0, 4), 1, 4)
		if err := a.emit(append(append(note, name...), 0)); err != nil {
			return err
		}
		return a.alignTo(tail{boundary: 4})
	})
}
