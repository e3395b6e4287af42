package link

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/spukit/spukit/elf"
)

// A section with the Merge flag is a list of strings or constants whose
// addresses do not matter. Each distinct one is kept once, in the section that
// has it first, and a string that ends another one shares its bytes.

// A piece is one string or constant of an input section.
type piece struct {
	start uint32
	entry *entry
}

// An entry is the one copy of equal pieces.
type entry struct {
	text   []byte
	align  uint32
	home   *section
	offset uint32 // in home
	within *entry // the longer string that it ends, or nil
}

// A pool is the sections that may share entries.
type pool struct {
	out            *output
	strings        bool
	entSize, align uint32
}

func (s *section) isMergeable() bool {
	return s.Flags&elf.Merge != 0 && s.EntSize > 0 && s.size > 0 && s.size%s.EntSize == 0 && len(s.Relocs) == 0 && s.Type != elf.NoBits &&
		(s.EntSize%max(s.Align, 1) == 0 || s.Flags&elf.Strings != 0 && s.Align%s.EntSize == 0)
}

func (l *linker) mergeSections() {
	if l.Relocatable {
		return
	}
	pools := map[pool][]*section{}
	for s := range l.allSections {
		if s.isMergeable() {
			p := pool{s.out, s.Flags&elf.Strings != 0, s.EntSize, max(s.Align, 1)}
			pools[p] = append(pools[p], s)
		}
	}
	for p, sections := range pools {
		p.merge(sections)
	}
}

func (p pool) merge(sections []*section) {
	known := map[string]*entry{}
	var entries []*entry
	var last *entry
	for _, s := range sections {
		for start := uint32(0); start < s.size; {
			text := p.cut(s.Data[start:])
			align := min(cmp.Or(start&-start, p.align), p.align) // a string stays as aligned as it was
			e := known[string(text)]
			if p.isEmpty(text) && align < p.align { // padding: the terminator before it will do
				e = &entry{text: text, within: last}
			} else if last = e; e == nil || e.align < align {
				better := &entry{text: text, align: align, home: s}
				if e != nil {
					e.within = better
				}
				e, known[string(text)], entries, last = better, better, append(entries, better), better
			}
			s.pieces = append(s.pieces, piece{start, e})
			start += uint32(len(text))
		}
	}
	if p.strings {
		shareEndings(entries)
	}
	contents := map[*section][]byte{}
	for _, e := range entries {
		if e.within == nil {
			data := contents[e.home]
			e.offset = uint32(alignUp(uint64(len(data)), e.align))
			contents[e.home] = append(append(data, make([]byte, int(e.offset)-len(data))...), e.text...)
		}
	}
	// What follows stays as aligned as it was.
	padded := !slices.ContainsFunc(sections, func(s *section) bool { return s.size%p.align != 0 })
	for _, s := range sections {
		shrunk := *s.Section
		if shrunk.Data = contents[s]; shrunk.Data == nil {
			shrunk.Align = 1
		}
		if s.Section, s.size = &shrunk, uint32(len(shrunk.Data)); padded && s == entries[len(entries)-1].home {
			s.size = uint32(alignUp(uint64(s.size), p.align))
		}
	}
}

func (p pool) isEmpty(text []byte) bool { return p.strings && len(text) == int(p.entSize) }

// cut returns the first piece of data: a constant, or a string with its terminator.
func (p pool) cut(data []byte) []byte {
	size := int(p.entSize)
	for p.strings && size < len(data) && len(bytes.Trim(data[size-int(p.entSize):size], "\x00")) > 0 {
		size += int(p.entSize)
	}
	return data[:size]
}

// shareEndings sorts strings by their reverse, which puts each next to those that it ends.
func shareEndings(entries []*entry) {
	sorted := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.within != nil })
	// If all are aligned alike, only those whose lengths agree modulo that can share.
	step := int(sorted[0].align)
	if slices.ContainsFunc(sorted, func(e *entry) bool { return int(e.align) != step }) {
		step = 1
	}
	slices.SortFunc(sorted, func(a, b *entry) int {
		if order := cmp.Compare((len(a.text)-1)%step, (len(b.text)-1)%step); order != 0 {
			return order
		}
		for i, j := len(a.text)-1, len(b.text)-1; i >= 0 && j >= 0; i, j = i-1, j-1 {
			if a.text[i] != b.text[j] {
				return cmp.Compare(a.text[i], b.text[j])
			}
		}
		return cmp.Compare(len(a.text), len(b.text))
	})
	var long *entry
	for _, e := range slices.Backward(sorted) {
		if long != nil && long.align >= e.align && bytes.HasSuffix(long.text, e.text) && (len(long.text)-len(e.text))%int(e.align) == 0 {
			e.within = long
		} else {
			long = e
		}
	}
}

// mergedAddr returns the address of what was at an offset before the section was merged.
func (s *section) mergedAddr(offset uint32) uint32 {
	p := s.pieces[sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].start > offset })-1]
	e := p.entry
	for e.within != nil {
		e = e.within
	}
	return e.home.addr() + e.offset + uint32(len(e.text)-len(p.entry.text)) + offset - p.start
}
