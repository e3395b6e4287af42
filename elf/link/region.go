package link

import (
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link/internal/script"
)

// A region is a range of addresses that MEMORY names.
type region struct {
	spec           *script.Region
	names          []string // its own, then its aliases
	origin, length uint64
	next           uint64  // its first free address
	last           *output // the last section in it
}

func (l *linker) region(name string) *region {
	for _, r := range l.regions {
		if slices.Contains(r.names, name) {
			return r
		}
	}
	return nil
}

func (p *layoutPass) namedRegion(name *script.Name) *region {
	r := p.region(name.Text)
	if r == nil {
		p.fail(name.Pos, "MEMORY has no region %s", name.Text)
	}
	return r
}

// homeRegion returns the region that a section runs in: the one it names, or
// else the first whose attributes invite it.
func (p *layoutPass) homeRegion(o *output) *region {
	for _, t := range o.spec.Body.Trailers {
		if t.Region != nil {
			return p.namedRegion(t.Region)
		}
	}
	if o.spec.Addr != nil || o.flags&elf.Alloc == 0 {
		return nil
	}
	for _, r := range p.regions {
		wanted, unwanted, _ := strings.Cut(strings.ToLower(strings.Join(r.spec.Attributes, "")), "!")
		if has := o.attributes(); strings.ContainsAny(wanted, has) && !strings.ContainsAny(unwanted, has) {
			return r
		}
	}
	return nil
}

// attributes returns the letters of MEMORY that describe a section.
func (o *output) attributes() string {
	letters := "a"
	if o.flags&elf.Write == 0 {
		letters += "r"
	}
	if o.flags&elf.Exec != 0 {
		letters += "x"
	} else if o.kind != elf.NoBits {
		letters += "w"
	}
	if o.kind != elf.NoBits {
		letters += "il"
	}
	return letters
}

// occupy records that the addresses from a section's up to the location counter are taken.
func (p *layoutPass) occupy(o *output, home *region) {
	for _, symbol := range p.leading {
		symbol.out = o
	}
	p.previous, p.leading, p.jumped = o, nil, false
	if home != nil {
		home.last = o
		p.advance(home, o, uint64(o.addr), p.dot)
	}
}

func (p *layoutPass) advance(r *region, o *output, start, end uint64) {
	switch limit := r.origin + r.length; {
	case start < r.origin:
		p.fail(o.spec.Name.Pos, "section %s starts at %#x, below region %s (%#x)", o.name, start, r.names[0], r.origin)
	case end > limit && r.next <= limit:
		p.fail(o.spec.Name.Pos, "section %s overflows region %s by %d bytes", o.name, r.names[0], end-limit)
	}
	r.next = end
}

// assignLoadAddress sets p_paddr. The sections of an OVERLAY follow each other
// there, and a section that says nothing keeps the distance of the one before it.
func (p *layoutPass) assignLoadAddress(o *output, home *region) {
	given, last := o.spec.LoadAddr, p.previous
	if home != nil {
		last = home.last
	}
	position := 0
	if o.shared != nil {
		given, position = o.shared.LoadAddr, o.position
	}
	var store *region
	if p.store != nil && p.previous == last && given == nil && o.spec.Addr == nil {
		store = p.store // like the section before it
	}
	for _, t := range o.spec.Body.Trailers {
		if t.LoadRegion != nil {
			store = p.namedRegion(t.LoadRegion)
		}
	}
	switch {
	case position > 0:
		before := o.shared.members[position-1]
		o.loadAddr = uint32(alignUp(uint64(before.loadAddr)+uint64(before.size), o.align))
	case given != nil:
		o.loadAddr = uint32(p.evaluate(given).n)
	case store != nil:
		o.loadAddr = uint32(alignUp(store.next, p.powerOfTwo(o.spec.Align)))
	case last == nil || last.stored || o.flags&elf.Alloc == 0 || o.size > 0 && o.end() <= uint64(last.addr):
		o.loadAddr = o.addr
	default:
		if o.loadAddr = o.addr + last.loadAddr - last.addr; o.loadAddr != o.addr {
			o.loadAddr = uint32(alignUp(uint64(o.loadAddr), o.align))
		}
	}
	if o.isLoaded() {
		p.store, o.stored = store, store != nil
	}
	if store != nil && store != home && o.isLoaded() && o.kind != elf.NoBits {
		p.advance(store, o, uint64(o.loadAddr), uint64(o.loadAddr)+uint64(o.size))
	}
}
