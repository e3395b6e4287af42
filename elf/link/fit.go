package link

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/diag"
	"github.com/spukit/spukit/isa"
)

func (l *linker) localStore() Range {
	return *cmp.Or(l.LocalStore, &Range{0, isa.LocalStoreSize - 1})
}

// outside returns the first loaded section that is not wholly in local store, or nil.
func (l *linker) outside() *output {
	store := l.localStore()
	for _, o := range l.outputs {
		if o.isLoaded() && (o.addr < store.First || o.end()-1 > uint64(store.Last)) {
			return o
		}
	}
	return nil
}

// checkAddresses fails a program that does not fit, and shows what fills local store.
func (l *linker) checkAddresses() {
	culprit := l.outside()
	if culprit == nil || l.Relocatable {
		return
	}
	store := l.localStore()
	d := diag.Diagnostic{
		ID:      "local-store",
		Message: fmt.Sprintf("%s exceeds local store range (%#x to %#x)", culprit.name, store.First, store.Last),
	}
	if over := int64(l.loadedEnd()) - int64(store.Last) - 1; over > 0 {
		d.Message += fmt.Sprintf(": the program is %d bytes too large, before any stack", over)
	}
	table := "the sections are:"
	for _, o := range l.outputs {
		if o.isLoaded() {
			table += fmt.Sprintf("\n  %#05x %9d  %s", o.addr, o.size, diag.Printable(o.name))
		}
	}
	d.Notes = []diag.Note{
		{Message: table},
		l.largestParts(func(*section) bool { return true }, "the largest parts are:"),
		{Message: "--auto-overlay loads code on demand, spu-ld --gc-sections drops what is unused, and DMA can stream data"},
	}
	l.report(d)
}

// largestParts lists the largest of some input sections under a heading.
func (l *linker) largestParts(include func(*section) bool, heading string) diag.Note {
	const listed = 8
	parts := slices.DeleteFunc(slices.Collect(l.allSections), func(s *section) bool { return s.size == 0 || s.out.flags&elf.Alloc == 0 || !include(s) })
	slices.SortStableFunc(parts, func(a, b *section) int { return cmp.Compare(b.size, a.size) })
	for _, s := range parts[:min(len(parts), listed)] {
		heading += fmt.Sprintf("\n  %9d  %s", s.size, diag.Printable(s.String()+s.largestSymbol()))
	}
	return diag.Note{Message: heading}
}

// largestSymbol names what takes most of a section, if sizes tell.
func (s *section) largestSymbol() string {
	text, largest := "", uint32(0)
	for i, in := range s.file.Symbols {
		if in.Size > largest && s.file.target(i).section == s {
			text, largest = fmt.Sprintf(", of which %s has %d", in.Name, in.Size), in.Size
		}
	}
	return text
}
