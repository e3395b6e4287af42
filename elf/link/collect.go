package link

import (
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/diag"
)

// collector finds the sections that the program can reach through relocations.
type collector struct {
	*linker
	live     map[*section]bool
	pending  []*section
	partners map[*section][]*section // what lives if a section does: its group, and what describes it
	byName   map[string][]*section   // those that __start_NAME can stand for
}

// collectGarbage discards the sections that nothing reaches from the entry, the
// symbols that the options or scripts name, and the sections under KEEP.
func (l *linker) collectGarbage() {
	if !l.GCSections {
		return
	}
	c := collector{linker: l, live: map[*section]bool{}, partners: map[*section][]*section{}, byName: map[string][]*section{}}
	c.findPartners()
	for _, s := range l.symbols.all {
		if s.required || strings.HasPrefix(s.name, hostEntryPrefix) {
			c.markTarget(s.target())
		}
	}
	if l.Relocatable && len(c.pending) == 0 {
		l.errorf(diag.Place{}, "--gc-sections with -r needs -e or -u to say what is used")
	}
	for s := range l.allSections {
		if s.kept || s.Flags&elf.Retain != 0 || s.Type == elf.Note {
			c.mark(s)
		}
	}
	for len(c.pending) > 0 {
		s := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.follow(s)
	}
	c.sweep()
}

func (c *collector) findPartners() {
	for _, f := range c.files {
		for _, g := range f.Groups {
			for i, member := range g.Sections {
				s := &f.sections[member]
				c.partners[s] = append(c.partners[s], &f.sections[g.Sections[(i+1)%len(g.Sections)]])
			}
		}
	}
	for s := range c.allSections {
		if s.Flags&elf.LinkOrder != 0 {
			described := &s.file.sections[s.Link]
			c.partners[described] = append(c.partners[described], s)
		}
		if isIdentifier(s.Name) {
			c.byName[s.Name] = append(c.byName[s.Name], s)
		}
	}
}

func (c *collector) mark(sections ...*section) {
	for _, s := range sections {
		if s != nil && !s.discarded && !c.live[s] {
			c.live[s], c.pending = true, append(c.pending, s)
		}
	}
}

func (c *collector) markTarget(t target) {
	c.mark(t.section)
	if t.isUndefined() {
		if name, _, ok := boundOf(t.global.name); ok {
			c.mark(c.byName[name]...)
			delete(c.byName, name)
		}
	}
}

func (c *collector) follow(s *section) {
	c.mark(c.partners[s]...)
	if isDebugSection(s.Name) {
		return
	}
	for _, r := range s.Relocs {
		// Unwinding tables mention every function, and keep none alive.
		t := s.file.target(r.Symbol)
		if s.Name != ".eh_frame" || t.section == nil || t.section.Flags&elf.Exec == 0 || t.global != nil && r.Type == elf.RelocAddr32 {
			c.markTarget(t)
		}
	}
}

// sweep discards what is not live. Debugging data and comments stay as long as any of their file does.
func (c *collector) sweep() {
	used := map[*file]bool{}
	for s := range c.live {
		used[s.file] = used[s.file] || s.Flags&elf.Alloc != 0
	}
	for s := range c.allSections {
		if c.live[s] || s.Flags&elf.Alloc == 0 && used[s.file] {
			continue
		}
		if s.discarded = true; c.Collected != nil && s.size > 0 {
			c.Collected(s.file.Name, s.Name)
		}
	}
}
