package link

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spukit/spukit/internal/diag"
)

const localStoreSize = 256 << 10

func (l *linker) localStore() Range {
	return *cmp.Or(l.LocalStore, &Range{0, localStoreSize - 1})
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
	note := func(format string, args ...any) {
		d.Notes = append(d.Notes, diag.Note{Message: fmt.Sprintf(format, args...)})
	}
	var end uint64
	var inputs []*section
	table := "the sections are:"
	for _, o := range l.outputs {
		if o.isLoaded() {
			end, inputs = max(end, o.end()), slices.AppendSeq(inputs, o.sections)
			table += fmt.Sprintf("\n  %#07x %9d  %s", o.addr, o.size, diag.Printable(o.name))
		}
	}
	if over := int64(end) - int64(store.Last) - 1; over > 0 {
		d.Message += fmt.Sprintf(": the program is %d bytes too large, before any stack", over)
	}
	note("%s", table)
	slices.SortStableFunc(inputs, func(a, b *section) int { return cmp.Compare(b.size, a.size) })
	table = "the largest parts are:"
	for _, s := range inputs[:min(len(inputs), 8)] {
		if s.size > 0 {
			table += fmt.Sprintf("\n  %9d  %s%s", s.size, diag.Printable(s.String()), diag.Printable(s.largestSymbol()))
		}
	}
	note("%s", table)
	note("--gc-sections drops what is unused, --auto-overlay loads code on demand, and DMA can stream data")
	l.report(d)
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
