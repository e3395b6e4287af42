package spukit

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/diag"
	"github.com/spukit/spukit/isa"
)

// openEnds warns of each section of code that the SPU can run off the end of. What follows
// is usually the start-up code, so at run time the mistake shows far from its cause.
func openEnds(object *elf.Object) (warnings diag.List) {
	var lines elf.Lines
	for index := range object.Sections {
		s := &object.Sections[index]
		if s.Flags&elf.Exec == 0 || len(s.Data) < 4 || !strings.HasPrefix(s.Name, ".text") { // the parts of .init run into each other
			continue
		}
		last := uint32(len(s.Data))&^3 - 4
		for last > 0 && isPadding(wordAt(s, last)) {
			last -= 4
		}
		if isPadding(wordAt(s, last)) || mayEnd(object, s, last, last) {
			continue
		}
		if lines == nil {
			lines = object.Lines()
		}
		// Data counts as part of the line of the instruction before it.
		if line, ok := lines.Find(index, last); ok && !mayEnd(object, s, line.Start, last) {
			warnings = append(warnings, diag.Diagnostic{
				Severity: diag.Warning, ID: "open-end", Place: diag.Place{File: line.File, Line: line.Line},
				Message: "the code ends here, and the SPU would run on into whatever follows it",
				Notes:   []diag.Note{{Message: "return with bi $lr, or exit with stop 0x2000"}},
			})
		}
	}
	return warnings
}

func wordAt(s *elf.Section, offset uint32) isa.Inst {
	return isa.Inst(binary.BigEndian.Uint32(s.Data[offset:]))
}

func isPadding(inst isa.Inst) bool { return inst.Op() == isa.NOP || inst.Op() == isa.LNOP }

// mayEnd reports whether one of the words from first to last may be the end of a path.
func mayEnd(object *elf.Object, s *elf.Section, first, last uint32) bool {
	for at := first; at <= last; at += 4 {
		info := wordAt(s, at).Info()
		if info.Has(isa.Stop) || info.Has(isa.Halt) {
			return true
		}
		if info.Has(isa.Branch) && !info.Has(isa.Conditional) {
			return info.Writes == 0 || !slices.ContainsFunc(s.Relocs, func(r elf.Reloc) bool {
				return r.Offset == last && at == last && returns(object.SymbolName(r.Symbol))
			})
		}
	}
	return false
}

// returns reports whether a function is known to return: it is the runtime's, and not one that ends the program.
func returns(function string) bool {
	return indexRuntime()[function].Name != "" && function != "abort" && !strings.HasSuffix(function, "exit")
}
