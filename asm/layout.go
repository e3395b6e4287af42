package asm

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math/big"
	"slices"

	"github.com/spukit/spukit/elf"
)

type tailKind uint8

const (
	alignTail tailKind = iota
	orgTail
	spaceTail
	ulebTail
	slebTail
)

// A tail is bytes whose number depends on an address or a value.
type tail struct {
	kind     tailKind
	at       place
	amount   value  // the target of .org, the count of .space, or the number to encode
	pattern  []byte // nil for the section's own padding
	boundary int64  // of an alignment
	most     int64  // the most bytes that an alignment may skip, or 0 for any
	number   int64  // what amount came to
	size     int64
}

// measure returns the size of a tail that follows a fragment, as things lie now.
func (a *assembler) measure(t *tail, f *fragment) (int64, error) {
	start := f.address + f.size()
	if t.kind == alignTail {
		if size := -start & (t.boundary - 1); t.most == 0 || size <= t.most {
			return size, nil
		}
		return 0, nil
	}
	amount, err := a.resolve(t.amount, t.at)
	if err != nil {
		return 0, err
	}
	if s := amount.plus; t.kind == orgTail && s != nil && s.fragment != nil && s.fragment.section == f.section && s.fragment.placed {
		amount.number, amount.plus = amount.number+s.address(), nil
	}
	if !amount.isConstant() {
		return 0, a.notComputable(t.at.span, amount)
	}
	t.number = amount.number
	switch t.kind {
	case orgTail:
		if t.number < start {
			return 0, problemAt(t.at.span, "cannot move back to offset %#x: %s already has %#x bytes", t.number, f.section.name, start)
		}
		return min(t.number-start, 1<<40), nil
	case spaceTail:
		if t.number < 0 && !a.relaxing {
			a.warnAt(t.at, problemAt(t.at.span, "the count %d is negative, so nothing is emitted", t.number))
		}
		return min(max(t.number, 0), 1<<40) * int64(len(t.pattern)), nil
	}
	var room [binary.MaxVarintLen64]byte
	return int64(len(appendLEB(room[:0], t.number, t.kind == slebTail))), nil
}

func (a *assembler) appendTail(data []byte, t *tail) ([]byte, error) {
	switch {
	case t.kind == ulebTail || t.kind == slebTail:
		end := len(data) + int(t.size)
		data = appendLEB(data, t.number, t.kind == slebTail)
		for len(data) < end { // it was held at a larger size, for the layout to settle
			data[len(data)-1] |= 0x80
			data = append(data, byte(0x7f*truth(t.kind == slebTail && t.number < 0)))
		}
		return data, nil
	case t.pattern == nil:
		return appendNops(data, t.size), nil
	case t.size%int64(len(t.pattern)) != 0:
		return appendRepeated(data, nil, t.size), problemAt(t.at.span, "the padding of %d bytes is not a multiple of the pattern's %d", t.size, len(t.pattern))
	}
	return appendRepeated(data, t.pattern, t.size), nil
}

// appendNops pads code up to a boundary: zeros to a whole word, then nop in the
// even slots and lnop in the odd, so that the padding issues in pairs.
func appendNops(data []byte, size int64) []byte {
	pair := []byte{0x40, 0x20, 0, 0, 0x00, 0x20, 0, 0}
	data = appendRepeated(data, nil, size&3)
	data = appendRepeated(data, pair[4:], size&4)
	return appendRepeated(data, pair, size&^7)
}

func appendLEB(data []byte, n int64, signed bool) []byte {
	if !signed {
		return binary.AppendUvarint(data, uint64(n))
	}
	for ; n < -64 || n > 63; n >>= 7 {
		data = append(data, byte(n)|0x80)
	}
	return append(data, byte(n)&0x7f)
}

func appendWideLEB(data []byte, n *big.Int, signed bool) []byte {
	if !signed && n.Sign() < 0 && n.IsInt64() {
		return appendLEB(data, n.Int64(), false)
	}
	for low := new(big.Int); !n.IsInt64(); n.Rsh(n, 7) {
		data = append(data, byte(low.And(n, big.NewInt(0x7f)).Int64())|0x80)
	}
	return appendLEB(data, n.Int64(), signed || n.Sign() < 0)
}

// ordered returns the section's subsections by number.
func (s *section) ordered() []*subsection {
	return slices.SortedFunc(maps.Values(s.subsections), func(x, y *subsection) int { return cmp.Compare(x.number, y.number) })
}

// shrinkingPasses is how long a LEB128 may shrink as well as grow. After that
// it only grows, which ends any see-saw with an alignment.
const (
	shrinkingPasses = 20
	maxPasses       = 1000
)

// layOut gives every fragment its address. Sizes start at their least and are
// measured again until none changes.
func (a *assembler) layOut() {
	var fragments []*fragment
	for _, s := range a.sections {
		s.fragments = s.fragments[:0]
		for _, sub := range s.ordered() {
			s.fragments = append(s.fragments, sub.fragments...)
		}
		fragments = append(fragments, s.fragments...)
	}
	a.layingOut, a.relaxing = true, true
	a.placeFragments(fragments, func(*fragment) {})
	for pass := 0; !a.stopped; pass++ {
		var changed *tail
		a.epoch++
		a.placeFragments(fragments, func(f *fragment) {
			t := f.tail
			size, _ := a.measure(t, f) // what still fails at the end is reported below
			if pass >= shrinkingPasses && (t.kind == ulebTail || t.kind == slebTail) {
				size = max(size, t.size)
			}
			if size != t.size {
				t.size, changed = size, t
			}
		})
		if changed == nil {
			break
		}
		if pass == maxPasses {
			a.failAt(changed.at, problemAt(changed.at.span, "the size of this depends on itself and does not settle").fatal())
		} else if err := a.spend(len(fragments)/4, changed.at.span); err != nil {
			a.failAt(changed.at, err)
		}
	}
	a.relaxing = false
	a.checkLayout()
}

// checkLayout reports the tails that cannot be measured, and sections that have grown too large.
func (a *assembler) checkLayout() {
	a.epoch++
	total := a.objectSize
	grow := func(size int64, at place) {
		if total += size; total > maxObjectSize {
			a.failAt(at, tooLarge(at.span))
		}
	}
	for _, s := range a.sections {
		for _, f := range s.fragments {
			if t := f.tail; t != nil && !a.stopped {
				if _, err := a.measure(t, f); err != nil {
					a.failAt(t.at, err)
				}
				grow(t.size, t.at)
			}
		}
		boundary := s.alignment
		if a.options.NoSectionPadding {
			boundary = 1
		}
		if s.flags&elf.Merge != 0 {
			boundary = max(boundary, int64(s.entrySize&-s.entrySize))
		}
		s.paddedSize = s.size + -s.size&(boundary-1)
		grow(s.paddedSize-s.size, s.alignedAt)
	}
}

// placeFragments lays the fragments of each section end to end. It calls
// resize for each that has a tail, once its address is set.
func (a *assembler) placeFragments(fragments []*fragment, resize func(*fragment)) {
	var current *section
	for _, f := range fragments {
		if f.section != current {
			current = f.section
			current.size = 0
		}
		f.address, f.placed = current.size, true
		current.size += f.size()
		if f.tail != nil {
			resize(f)
			current.size += f.tail.size
		}
	}
}

// join gathers a section's bytes, and pads it to its alignment.
func (a *assembler) join(s *section) {
	padding := s.paddedSize - s.size
	if s.kind == elf.NoBits {
		return
	}
	s.data = slices.Grow(s.fragments[0].data, int(s.paddedSize)-len(s.fragments[0].data))
	for i, f := range s.fragments {
		if i > 0 {
			s.data = append(s.data, f.data...)
		}
		if f.tail != nil {
			var err error
			if s.data, err = a.appendTail(s.data, f.tail); err != nil {
				a.failAt(f.tail.at, err)
			}
		}
	}
	if s.flags&elf.Exec != 0 {
		s.data = appendNops(s.data, padding)
	} else {
		s.data = appendRepeated(s.data, nil, padding)
	}
}
