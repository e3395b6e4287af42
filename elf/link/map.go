package link

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link/internal/script"
)

// mapWriter prints what went where, in the columns of GNU ld's map, which other tools read.
type mapWriter struct {
	*linker
	out     io.Writer
	defined map[*section][]*symbol
}

func (l *linker) writeMap(result *Result) {
	if l.Map == nil {
		return
	}
	out := bufio.NewWriter(l.Map)
	m := mapWriter{linker: l, out: out, defined: map[*section][]*symbol{}}
	for _, s := range l.symbols.all {
		if s.state != scripted && s.section != nil {
			m.defined[s.section] = append(m.defined[s.section], s)
		}
	}
	m.writeMembers()
	if result.Stack != nil {
		fmt.Fprintln(out, result.Stack.Details())
	}
	m.writeDiscarded()
	if len(l.regions) > 0 {
		fmt.Fprintf(out, "Memory Configuration\n\n%-16s %-18s %-18s Used\n", "Name", "Origin", "Length")
		for _, r := range l.regions {
			fmt.Fprintf(out, "%-16s %#08x         %#08x         %#08x\n", r.names[0], r.origin, r.length, r.next-r.origin)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprint(out, "Linker script and memory map\n")
	for _, s := range l.plan {
		if s.out == nil {
			m.writeAssignment(s.action)
		} else if s.out.present {
			m.writeOutput(s.out)
		}
	}
	l.failed(out.Flush())
}

func (m *mapWriter) writeMembers() {
	heading := "Archive member included to satisfy reference by file (symbol)\n\n"
	for _, f := range m.files {
		if f.wantedFor == nil {
			continue
		}
		user := "the command line"
		if f.wantedFor.user != nil {
			user = f.wantedFor.user.Name
		}
		fmt.Fprintf(m.out, "%s%-29s %s (%s)\n", heading, f.Name, user, f.wantedFor.name)
		heading = ""
	}
	if heading == "" {
		fmt.Fprintln(m.out)
	}
}

func (m *mapWriter) writeDiscarded() {
	heading := "Discarded input sections\n\n"
	for _, f := range m.files {
		for i := range f.sections {
			if s := &f.sections[i]; s.discarded && s.size > 0 {
				fmt.Fprint(m.out, heading)
				m.writeRow(" "+s.Name, 0, s.size, " "+f.Name)
				heading = ""
			}
		}
	}
	if heading == "" {
		fmt.Fprintln(m.out)
	}
}

func (m *mapWriter) writeRow(name string, addr, size uint32, rest string) {
	if len(name) >= 15 {
		fmt.Fprintln(m.out, name)
		name = ""
	}
	fmt.Fprintf(m.out, "%-16s%#08x %#10x%s\n", name, addr, size, rest)
}

func (m *mapWriter) writeSymbol(s *symbol) {
	fmt.Fprintf(m.out, "%16s%#08x%16s%s\n", "", s.target().address(0), "", s.name)
}

func (m *mapWriter) writeAssignment(a *script.Action) {
	if assignment, _ := a.Assigns(); assignment != nil {
		if s := m.symbols.byName[assignment.Target.Symbol]; s != nil && s.state == scripted {
			m.writeSymbol(s)
		}
	}
}

func (m *mapWriter) writeOutput(o *output) {
	var rest string
	if o.loadAddr != o.addr && o.flags&elf.Alloc != 0 {
		rest = fmt.Sprintf(" load address %#08x", o.loadAddr)
	}
	fmt.Fprintln(m.out)
	m.writeRow(o.name, o.addr, o.size, rest)
	for _, it := range o.items {
		if it.Action != nil {
			m.writeAssignment(it.Action)
		} else if it.Data != nil {
			m.writeRow("", o.addr+it.offset, uint32(len(it.bytes)), fmt.Sprintf(" %s %#x", it.Data.Keyword, it.bytes))
		}
		for _, s := range it.sections {
			if s.discarded || s.size == 0 {
				continue
			}
			m.writeRow(" "+s.Name, s.addr(), s.size, " "+s.file.Name)
			slices.SortStableFunc(m.defined[s], func(a, b *symbol) int { return cmp.Compare(a.value, b.value) })
			for _, sym := range m.defined[s] {
				m.writeSymbol(sym)
			}
		}
	}
}
