package link

import (
	"cmp"
	"slices"

	"github.com/spukit/spukit/elf"
)

// A segment is output sections that a loader copies as one.
type segment struct {
	elf.Segment
	members []*output
}

// pageSizeUnless returns the alignment that pages give, or none if an option does away with them.
func pageSizeUnless(off bool) uint32 {
	if off {
		return 1
	}
	return pageSize
}

// headersSize returns the bytes before the first section in the file.
func (l *linker) headersSize() uint32 { return elf.HeadersSize(len(l.groupSegments())) }

// groupSegments gathers the loaded sections into segments, in the order of their load addresses, and adds the notes.
func (l *linker) groupSegments() (segments []*segment) {
	loaded := slices.DeleteFunc(slices.Clone(l.outputs), func(o *output) bool { return !o.isLoaded() })
	slices.SortStableFunc(loaded, func(a, b *output) int { return cmp.Compare(a.loadAddr, b.loadAddr) })
	var last *segment
	for _, o := range loaded {
		if last == nil || !last.accepts(o, l.Unpaged) {
			last = &segment{Segment: elf.Segment{Type: elf.LoadSegment, Flags: elf.SegmentRead, Addr: o.addr, LoadAddr: o.loadAddr, Align: pageSizeUnless(l.Unpaged)}}
			segments = append(segments, last)
		}
		if last.add(o); l.Unpaged {
			last.Align = max(last.Align, min(o.align, pageSize))
		}
	}
	// A loader that knows no overlays then ends with each region's first content.
	slices.SortStableFunc(segments, func(a, b *segment) int { return cmp.Compare(b.Flags&elf.SegmentOverlay, a.Flags&elf.SegmentOverlay) })
	for _, o := range l.outputs {
		if o.kind == elf.Note && (o.isLoaded() || o.name == nameNote) {
			segments = append(segments, &segment{
				Segment: elf.Segment{Type: elf.NoteSegment, Flags: elf.SegmentRead, Addr: o.addr, LoadAddr: o.loadAddr, FileSize: o.size, Align: o.align},
				members: []*output{o},
			})
		}
	}
	return segments
}

// standsAlone reports whether loaders expect the section to have a segment to itself.
func (o *output) standsAlone() bool { return o.name == ".toe" || o.overlay != 0 }

func (s *segment) accepts(o *output, unpaged bool) bool {
	last := s.members[len(s.members)-1]
	end, start := uint64(last.loadAddr)+uint64(last.size), uint64(o.loadAddr)
	switch {
	case last.standsAlone() || o.standsAlone() || o.loadAddr-o.addr != s.LoadAddr-s.Addr || start < end:
		return false
	case unpaged:
		return last.kind != elf.NoBits || o.kind == elf.NoBits
	case (end-1)/pageSize == start/pageSize:
		return true
	case alignUp(end, pageSize)+pageSize <= start, last.kind == elf.NoBits && o.kind != elf.NoBits:
		return false
	default:
		return s.Flags&elf.SegmentWrite != 0 || o.flags&elf.Write == 0
	}
}

func (s *segment) add(o *output) {
	s.members = append(s.members, o)
	if s.MemSize = o.addr + o.size - s.Addr; o.kind != elf.NoBits {
		s.FileSize = s.MemSize
	}
	if o.flags&elf.Write != 0 {
		s.Flags |= elf.SegmentWrite
	}
	if o.flags&elf.Exec != 0 {
		s.Flags |= elf.SegmentExec
	}
	if o.overlay != 0 {
		s.Flags |= elf.SegmentOverlay
	}
}

// canPad reports whether the segments can be rounded up to whole quadwords, as DMA needs, without running into each other.
func canPad(segments []*segment) bool {
	for i := 1; i < len(segments) && segments[i].Type == elf.LoadSegment; i++ {
		s := segments[i-1]
		if room := segments[i].Addr - s.Addr; room >= s.MemSize && uint64(room) < alignUp(uint64(s.MemSize), quadword) {
			return false
		}
	}
	return true
}

// placeInFile gives every output section its file offset, and returns the program headers.
func (l *linker) placeInFile() []elf.Segment {
	segments := l.groupSegments()
	next := elf.HeadersSize(len(segments))
	padded := canPad(segments)
	for _, s := range segments {
		if s.Type != elf.LoadSegment {
			break
		}
		s.Offset = next + (s.Addr-next)%s.Align
		for _, o := range s.members {
			o.offset = s.Offset + o.addr - s.Addr
		}
		if padded {
			s.FileSize, s.MemSize = uint32(alignUp(uint64(s.FileSize), quadword)), uint32(alignUp(uint64(s.MemSize), quadword))
		}
		if s.FileSize > 0 {
			next = s.Offset + s.FileSize
		}
	}
	for _, o := range l.outputs {
		if !o.isLoaded() {
			o.offset = uint32(alignUp(uint64(next), min(o.align, pageSize)))
			if next = o.offset; o.kind != elf.NoBits {
				next += o.size
			}
		}
	}
	headers := make([]elf.Segment, len(segments))
	for i, s := range segments {
		if s.Type == elf.NoteSegment {
			s.Offset = s.members[0].offset
		}
		headers[i] = s.Segment
	}
	return headers
}
