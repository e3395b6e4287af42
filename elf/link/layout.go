package link

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link/internal/script"
	"github.com/spukit/spukit/internal/diag"
)

const (
	quadword       = 16
	pageSize       = 128 // a segment's file offset and address agree modulo this
	maxSectionSize = 256 << 20
	maxPasses      = 32
)

func alignUp(n uint64, align uint32) uint64 {
	mask := uint64(max(align, 1)) - 1
	return (n + mask) &^ mask
}

// layout is the output sections once they have addresses.
type layout struct {
	outputs       []*output // those that are present, in the order of the plan
	outputsByName map[string]*output
	passes        int
}

// A layoutPass walks the plan once with the location counter.
type layoutPass struct {
	*linker
	number   int
	dot      uint64
	current  *output          // the section that it is inside
	previous *output          // the last one that took up addresses
	store    *region          // where AT> has put that one
	leading  []*assignedValue // symbols set since the counter last moved outside a section; they belong to the next
	jumped   bool             // it has moved so
	moved    bool             // something differs from the pass before
	problems diag.List
}

func (p *layoutPass) fail(pos lexer.Position, format string, args ...any) {
	if len(p.problems) <= maxMessages {
		p.problems = append(p.problems, diag.Diagnostic{Place: p.placeIn(pos), Message: fmt.Sprintf(format, args...)})
	}
}

// assignAddresses carries out the plan until it settles, since an expression may use what comes after it.
func (l *linker) assignAddresses() {
	l.outputsByName = map[string]*output{}
	for _, s := range slices.Backward(l.plan) {
		if s.out != nil {
			l.outputsByName[s.out.name] = s.out
		}
	}
	for range maxPasses {
		l.passes++
		p := layoutPass{linker: l, number: l.passes}
		if p.run(); !l.fillFixups() && !p.moved {
			for _, d := range p.problems {
				l.report(d)
			}
			l.checkFileSize()
			return
		}
	}
	l.errorf(diag.Place{}, "the layout does not settle in %d passes: an address or symbol in a script depends on itself", maxPasses)
}

func (l *linker) checkFileSize() {
	var total uint64
	for _, o := range l.outputs {
		if o.kind != elf.NoBits || o.overlay != 0 {
			total += uint64(o.size)
		}
		if total > maxSectionSize {
			l.errorf(l.placeIn(o.spec.Name.Pos), "with %s, the sections pass the limit of %d MiB", o.name, maxSectionSize>>20)
			return
		}
	}
}

func (p *layoutPass) run() {
	for _, r := range p.regions {
		r.origin, r.length = p.evaluate(r.spec.Origin).n, p.evaluate(r.spec.Length).n
		r.next, r.last = r.origin, nil
	}
	before := map[*symbol]uint64{}
	for _, a := range p.actions {
		if assignment, _ := a.Assigns(); assignment != nil {
			if s := p.symbols.byName[assignment.Target.Symbol]; s != nil && s.state == scripted {
				before[s] = s.assigned.n
			}
		}
	}
	var outputs []*output
	for _, s := range p.plan {
		if s.out == nil {
			p.act(s.action)
		} else if p.place(s.out); s.out.present {
			outputs = append(outputs, s.out)
		}
	}
	p.outputs = outputs
	for s, old := range before {
		p.moved = p.moved || s.assigned.n != old
	}
}

func (p *layoutPass) act(a *script.Action) {
	if a.Assert != nil && p.evaluate(a.Assert.Condition).n == 0 {
		p.fail(a.Pos, "%s", a.Assert.Message.Text)
	}
	assignment, provided := a.Assigns()
	if assignment == nil {
		return
	}
	to := assignment.Target
	s := p.symbols.byName[to.Symbol]
	if provided && (s == nil || s.state != scripted || s.assigned.provider != a) {
		return
	}
	v := p.evaluate(assignment.Value)
	if to.Operator != "" {
		v = p.binary(assignment.Value, to.Operator, p.symbolValue(&script.Expr{Pos: to.Pos, Text: to.Symbol}), v)
	}
	if !v.address && p.current != nil {
		v = value{n: uint64(p.current.addr) + v.n, out: p.current, address: true}
	}
	switch {
	case to.Symbol != ".":
		s.assigned.value, s.assigned.pass = v, p.number
		if p.jumped && p.current == nil && v == p.here() {
			p.leading = append(p.leading, s.assigned)
		}
	case p.current != nil && v.n < p.dot:
		p.fail(to.Pos, "cannot move the location counter backwards, from %#x to %#x", p.dot, v.n)
	case v.n > math.MaxUint32:
		p.fail(to.Pos, "the location counter would be %#x, which is not a 32-bit address", v.n)
	default:
		p.dot, p.jumped = v.n, p.current == nil
	}
}

// powerOfTwo evaluates an alignment; it is 0 if there is none.
func (p *layoutPass) powerOfTwo(e *script.Expr) uint32 {
	if e == nil {
		return 0
	}
	n := p.evaluate(e).n
	if n&(n-1) != 0 || n > maxSectionSize {
		p.fail(e.Pos, "alignment %d is not a power of two up to %d MiB", n, maxSectionSize>>20)
		return 0
	}
	return uint32(n)
}

// place gives an output section and its contents their addresses.
func (p *layoutPass) place(o *output) {
	old := [...]uint32{o.addr, o.loadAddr, o.size}
	subAlign := p.powerOfTwo(o.spec.SubAlign)
	o.align = max(p.powerOfTwo(o.spec.Align), 1)
	for s := range o.sections {
		o.align = max(o.align, cmp.Or(subAlign, s.Align))
	}
	if o.overlay != 0 {
		o.align = max(o.align, quadword)
	}
	outside, home := p.dot, p.homeRegion(o)
	start := p.startOf(o, home)
	o.addr, p.dot, p.current = uint32(start), start, o
	p.fill(o, subAlign)
	p.current = nil
	if o.overlay != 0 {
		p.dot = start + alignUp(p.dot-start, quadword)
	}
	if p.dot-start > maxSectionSize || p.dot > math.MaxUint32+1 {
		p.fail(o.spec.Name.Pos, "section %s would run from %#x to %#x; the limits are %d MiB and 32-bit addresses", o.name, start, p.dot, maxSectionSize>>20)
		p.dot = start
	}
	o.size = uint32(p.dot - start)
	o.present = o.size > 0 || p.Relocatable && o.inputs > 0
	p.assignLoadAddress(o, home)
	switch {
	case o.shared != nil && o == o.shared.members[len(o.shared.members)-1]:
		last := o
		for _, member := range o.shared.members {
			if p.dot = max(p.dot, member.end()); member.present {
				last = member
			}
		}
		p.occupy(last, home)
	case o.isLoaded():
		p.occupy(o, home)
	default:
		p.dot = outside
	}
	p.moved = p.moved || old != [...]uint32{o.addr, o.loadAddr, o.size}
}

func (p *layoutPass) startOf(o *output, home *region) uint64 {
	if addr, ok := p.SectionStart[o.name]; ok {
		return uint64(addr)
	}
	given, align := o.spec.Addr, o.align
	if o.shared != nil {
		if first := o.shared.members[0]; o != first {
			return uint64(first.addr)
		}
		given = o.shared.Addr
		for _, member := range o.shared.members {
			if member.overlay != 0 { // the first may be empty
				align = max(align, quadword)
			}
		}
	}
	switch {
	case given != nil:
		return alignUp(p.evaluate(given).n, p.powerOfTwo(o.spec.Align))
	case o.flags&elf.Alloc == 0 && o.spec.Type == "":
		return 0
	case home != nil:
		return alignUp(home.next, align)
	default:
		return alignUp(p.dot, align)
	}
}

var dataSizes = map[string]int{"BYTE": 1, "SHORT": 2, "LONG": 4, "QUAD": 8, "SQUAD": 8}

func (p *layoutPass) fill(o *output, subAlign uint32) {
	start := p.dot
	for _, it := range o.items {
		it.offset = uint32(p.dot - start)
		switch {
		case it.Action != nil:
			p.act(it.Action)
		case it.Data != nil:
			size := dataSizes[it.Data.Keyword]
			it.bytes = binary.BigEndian.AppendUint64(nil, p.evaluate(it.Data.Value).n)[8-size:]
			p.dot += uint64(size)
		case it.Fill != nil:
			it.bytes = p.pattern(it.Fill)
		}
		for _, s := range it.sections {
			if !s.discarded && !s.aside {
				p.dot = alignUp(p.dot, cmp.Or(subAlign, s.Align))
				p.moved = p.moved || s.offset != uint32(p.dot-start)
				s.offset = uint32(p.dot - start)
				p.dot += uint64(s.size)
			}
		}
	}
	for _, t := range o.spec.Body.Trailers {
		if t.Fill != nil {
			o.gaps = p.pattern(t.Fill)
		}
	}
}

func (p *layoutPass) pattern(e *script.Expr) []byte {
	if pattern := e.HexBytes(); len(pattern) > 0 {
		return pattern
	}
	return binary.BigEndian.AppendUint32(nil, uint32(p.evaluate(e).n))
}
