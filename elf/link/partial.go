package link

import (
	"strings"

	"github.com/spukit/spukit/elf"
)

// A partial link has no default script. Sections of one name are joined, but
// those of a group stay apart, so that the final link can still drop them.

// groupedSections returns the input sections that a partial link leaves by themselves.
func (l *linker) groupedSections() map[*section]bool {
	apart := map[*section]bool{}
	for _, f := range l.files {
		for _, g := range f.Groups {
			for _, member := range g.Sections {
				apart[&f.sections[member]] = true
			}
		}
	}
	for s := range l.allSections {
		if s.Flags&elf.LinkOrder != 0 || strings.HasPrefix(s.Name, ".gnu.linkonce.") {
			apart[s] = true
		}
	}
	return apart
}

// addGroups carries over the groups, and the links between sections.
func (w *symbolWriter) addGroups(f *file) {
	for _, g := range f.Groups {
		var members []int
		for _, member := range g.Sections {
			if s := &f.sections[member]; !s.discarded && s.out.inputs == 1 {
				members = append(members, s.out.index)
			}
		}
		if members == nil {
			continue
		}
		signature, ok := w.globals[f.globals[g.Signature]]
		if !ok {
			signature = w.add(elf.Symbol{Name: f.SymbolName(g.Signature), Section: members[0]})
		}
		w.contents.Groups = append(w.contents.Groups, elf.Group{Signature: signature, Comdat: g.Comdat, Sections: members})
	}
	for i := range f.sections {
		if s := &f.sections[i]; !s.discarded && s.Flags&elf.LinkOrder != 0 && !f.sections[s.Link].discarded {
			out := &w.contents.Sections[s.out.index]
			out.Flags, out.Link = out.Flags|elf.LinkOrder, f.sections[s.Link].out.index
		}
	}
}
