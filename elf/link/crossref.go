package link

import "slices"

// A crossRefRule is a script's NOCROSSREFS or NOCROSSREFS_TO. It forbids
// references between output sections: all ways, or only to the first.
type crossRefRule struct {
	sections []string
	toFirst  bool
}

func (l *linker) checkCrossRefs() {
	for _, rule := range l.crossRefs {
		for s := range l.allSections {
			if !slices.Contains(rule.sections, s.out.name) {
				continue
			}
			for r, t := range s.references {
				if i := slices.Index(rule.sections, t.section.out.name); t.section.out != s.out && (i == 0 || i > 0 && !rule.toFirst) {
					l.errorf(s.placeAt(r.Offset), "prohibited cross reference from %s to `%s' in %s", s.out.name, s.file.SymbolName(r.Symbol), t.section.out.name)
				}
			}
		}
	}
}
