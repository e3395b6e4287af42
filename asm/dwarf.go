package asm

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
)

// This file writes a DWARF 3 line table and, unless the source has its own, the
// compilation unit through which readers find that table.

// A sequence is the rows of one section.
type sequence struct {
	section *section
	rows    []lineRow
}

// A debugWriter builds one debugging section.
type debugWriter struct {
	data   []byte
	fixups []fixup
}

func (w *debugWriter) bytes(data ...byte) { w.data = append(w.data, data...) }
func (w *debugWriter) half(n uint16)      { w.data = binary.BigEndian.AppendUint16(w.data, n) }
func (w *debugWriter) word(n uint32)      { w.data = binary.BigEndian.AppendUint32(w.data, n) }
func (w *debugWriter) uleb(n int64)       { w.data = appendLEB(w.data, n, false) }

func (w *debugWriter) string(text string) {
	w.data = append(append(w.data, strings.ReplaceAll(text, "\x00", "")...), 0)
}

func (w *debugWriter) address(s *section, offset int64) {
	w.fixups = append(w.fixups, fixup{value: value{symbol: s.symbol, number: offset}, offset: uint32(len(w.data)), size: 4})
	w.word(0)
}

// length starts a part whose length comes first, and returns what ends it.
func (w *debugWriter) length() (end func()) {
	w.word(0)
	start := len(w.data)
	return func() { binary.BigEndian.PutUint32(w.data[start-4:], uint32(len(w.data)-start)) }
}

// appendDebug adds what was written to the end of a section, and returns where it starts.
func (a *assembler) appendDebug(name string, w *debugWriter) (*section, int64) {
	s := a.openSection(sectionRequest{sectionKey: sectionKey{name: name}})
	if s.kind == elf.NoBits {
		a.failAt(s.openedAt, problemAt(s.openedAt.span, "section %s has no contents, so it cannot hold debugging data", name).fatal())
		return s, 0
	}
	subsections := s.ordered()
	a.enter(subsections[len(subsections)-1])
	for i := range w.fixups {
		w.fixups[i].fragment = a.fragment
		w.fixups[i].offset += uint32(a.fragment.size())
	}
	a.fixups = append(a.fixups, w.fixups)
	a.fragment.data = append(a.fragment.data, w.data...)
	return s, s.size
}

func (a *assembler) hasContents(name string) bool {
	s := a.sectionsByKey[sectionKey{name: name}]
	return s != nil && s.size > 0
}

// writeDebugSections reports whether it wrote anything.
func (a *assembler) writeDebugSections() bool {
	files, sequences := a.lineSequences()
	ownUnit, ownLines := a.hasContents(".debug_info"), a.hasContents(".debug_line")
	if ownLines && a.lines.files != nil && len(sequences) > 0 {
		at := a.lines.lastFileAt
		a.failAt(at, problemAt(at.span, "the source has both .loc directives and a .debug_line of its own"))
	}
	if ownLines || len(sequences) == 0 && !ownUnit || a.stopped {
		return false
	}
	for i, file := range files {
		files[i] = a.debugPath(file)
	}
	table, _ := a.appendDebug(".debug_line", lineProgram(files, sequences))
	if !ownUnit {
		a.writeUnit(files[0], table, sequences)
	}
	return true
}

func (a *assembler) debugPath(name string) string {
	if a.options.DebugPath != nil {
		name = a.options.DebugPath(name)
	}
	return filepath.ToSlash(name)
}

// lineSequences returns the table's files, which count from 1, and its rows.
func (a *assembler) lineSequences() (files []string, sequences []sequence) {
	t := &a.lines
	fromMarks := t.files == nil
	if fromMarks && (!a.options.LineTable || a.hasContents(".debug_info")) {
		return nil, nil
	}
	if files = slices.Clone(t.sourceFiles); !fromMarks {
		files = make([]string, max(t.lastFile, 1))
		for i := range files {
			files[i] = cmp.Or(t.files[uint32(i+1)], t.files[0], "<unknown>")
		}
	}
	for _, s := range a.sections {
		var rows []lineRow
		for _, sub := range s.ordered() {
			rows = append(rows, sub.rows...)
		}
		for _, f := range s.fragments {
			if fromMarks && s.flags&elf.Alloc != 0 {
				rows = slices.Grow(rows, len(f.marks))
				for _, mark := range f.marks {
					rows = append(rows, lineRow{location: location{f, int64(mark.offset)}, file: uint32(mark.file), line: uint32(max(mark.line, 1))})
				}
			}
		}
		if len(rows) > 0 {
			sequences = append(sequences, sequence{s, rows})
		}
	}
	return files, sequences
}

// The line program's parameters and opcodes.
const (
	lineBase   = -5
	lineRange  = 14
	opcodeBase = 13

	opExtended         = 0
	opCopy             = 1
	opAdvancePC        = 2
	opAdvanceLine      = 3
	opSetFile          = 4
	opSetColumn        = 5
	opNegateStatement  = 6
	opSetBasicBlock    = 7
	opConstAddPC       = 8
	opSetPrologueEnd   = 10
	opSetEpilogueBegin = 11
	opSetISA           = 12

	extendedEndSequence   = 1
	extendedSetAddress    = 2
	extendedDiscriminator = 4

	constAddPC = (255 - opcodeBase) / lineRange // what opConstAddPC adds
)

func lineProgram(files []string, sequences []sequence) *debugWriter {
	w := &debugWriter{}
	endTable := w.length()
	w.half(3)
	endHeader := w.length()
	w.bytes(1, 1, 256+lineBase, lineRange, opcodeBase) // addresses count bytes; rows are statements
	w.bytes(0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1)        // operands of each standard opcode
	folders := map[string]int64{"": 0}
	for _, file := range files {
		if folder, _ := splitPath(file); folder != "" && folders[folder] == 0 {
			folders[folder] = int64(len(folders))
			w.string(folder)
		}
	}
	w.bytes(0)
	for _, file := range files {
		folder, name := splitPath(file)
		w.string(cmp.Or(name, "<unknown>"))
		w.uleb(folders[folder])
		w.bytes(0, 0) // no time or size
	}
	w.bytes(0)
	endHeader()
	for _, s := range sequences {
		w.sequence(s)
	}
	endTable()
	return w
}

func splitPath(file string) (folder, name string) {
	folder, name = path.Split(file)
	if len(folder) <= 1 {
		return "", file
	}
	return folder[:len(folder)-1], name
}

func (w *debugWriter) sequence(s sequence) {
	state := lineRow{file: 1, line: 1}
	address := s.rows[0].address()
	for i, row := range s.rows {
		w.rowAttributes(state, row)
		if i == 0 {
			w.bytes(opExtended, 5, extendedSetAddress)
			w.address(s.section, address)
		}
		w.advance(int64(row.line)-int64(state.line), row.address()-address)
		state, address = row, row.address()
	}
	if rest := s.section.paddedSize - address; rest == constAddPC {
		w.bytes(opConstAddPC)
	} else if rest > 0 {
		w.bytes(opAdvancePC)
		w.uleb(rest)
	}
	w.bytes(opExtended, 1, extendedEndSequence)
}

func (w *debugWriter) rowAttributes(state, row lineRow) {
	set := func(op byte, from, to uint32) {
		if from != to {
			w.bytes(op)
			w.uleb(int64(to))
		}
	}
	flag := func(op byte, on bool) {
		if on {
			w.bytes(op)
		}
	}
	set(opSetFile, state.file, row.file)
	set(opSetColumn, state.column, row.column)
	if row.discriminator != 0 {
		operand := appendLEB(nil, int64(row.discriminator), false)
		w.bytes(opExtended, byte(1+len(operand)), extendedDiscriminator)
		w.bytes(operand...)
	}
	set(opSetISA, state.isa, row.isa)
	flag(opNegateStatement, state.notStatement != row.notStatement)
	flag(opSetBasicBlock, row.basicBlock)
	flag(opSetPrologueEnd, row.prologueEnd)
	flag(opSetEpilogueBegin, row.epilogueBegin)
}

// advance moves the line and the address, and emits a row. One special opcode does all three if the steps are small.
func (w *debugWriter) advance(lines, bytes int64) {
	farLine := lines < lineBase || lines >= lineBase+lineRange
	if farLine {
		w.bytes(opAdvanceLine)
		w.data, lines = appendLEB(w.data, lines, true), 0
	}
	special := func(bytes int64) int64 { return opcodeBase + lines - lineBase + bytes*lineRange }
	switch {
	case lines == 0 && bytes == 0:
		w.bytes(opCopy)
	case special(bytes) <= 255:
		w.bytes(byte(special(bytes)))
	case special(bytes-constAddPC) <= 255:
		w.bytes(opConstAddPC, byte(special(bytes-constAddPC)))
	default:
		w.bytes(opAdvancePC)
		w.uleb(bytes)
		if farLine {
			w.bytes(opCopy)
		} else {
			w.bytes(byte(special(0)))
		}
	}
}

// The forms of attribute that the unit uses, and its language.
const (
	formAddress = 0x01
	formData2   = 0x05
	formData4   = 0x06
	formString  = 0x08

	languageAssembly = 0x8001
)

func (a *assembler) writeUnit(name string, table *section, sequences []sequence) {
	var abbreviation, attributes debugWriter
	abbreviation.bytes(1, byte(dwarf.TagCompileUnit), 0) // number 1, without children
	attribute := func(name dwarf.Attr, form byte) *debugWriter {
		abbreviation.bytes(byte(name), form)
		return &attributes
	}
	attribute(dwarf.AttrStmtList, formData4).address(table, 0)
	if first := sequences[0].section; len(sequences) == 1 {
		attribute(dwarf.AttrLowpc, formAddress).address(first, 0)
		attribute(dwarf.AttrHighpc, formAddress).address(first, first.paddedSize)
	} else {
		var ranges debugWriter
		for _, s := range sequences {
			ranges.address(s.section, 0)
			ranges.address(s.section, s.section.paddedSize)
		}
		ranges.bytes(make([]byte, 8)...)
		attribute(dwarf.AttrLowpc, formAddress).word(0)
		attribute(dwarf.AttrRanges, formData4).address(a.appendDebug(".debug_ranges", &ranges))
	}
	attribute(dwarf.AttrName, formString).string(name)
	if a.options.Dir != "" {
		attribute(dwarf.AttrCompDir, formString).string(a.debugPath(a.options.Dir))
	}
	attribute(dwarf.AttrProducer, formString).string("spu-as (spukit)")
	attribute(dwarf.AttrLanguage, formData2).half(languageAssembly)
	abbreviation.bytes(0, 0, 0)

	var unit debugWriter
	end := unit.length()
	unit.half(3)
	unit.address(a.appendDebug(".debug_abbrev", &abbreviation))
	unit.bytes(4, 1) // the size of an address, then the entry's abbreviation
	for _, f := range attributes.fixups {
		f.offset += uint32(len(unit.data))
		unit.fixups = append(unit.fixups, f)
	}
	unit.bytes(attributes.data...)
	end()
	info, _ := a.appendDebug(".debug_info", &unit)
	a.writeAddressRanges(info, sequences)
}

func (a *assembler) writeAddressRanges(info *section, sequences []sequence) {
	var w debugWriter
	end := w.length()
	w.half(2)
	w.address(info, 0)
	w.bytes(4, 0, 0, 0, 0, 0) // the sizes of an address and a segment, then padding to 16
	for _, s := range sequences {
		w.address(s.section, 0)
		w.word(uint32(s.section.paddedSize))
	}
	w.bytes(make([]byte, 8)...)
	end()
	s, _ := a.appendDebug(".debug_aranges", &w)
	s.alignment = max(s.alignment, 8)
}
