package memory

import "errors"

const (
	leafPages = 512
	leafSpan  = leafPages * PageSize
)

var errFull = errors.New("main memory is limited to 4 GiB")

// A leaf holds the pages of leafSpan bytes of addresses.
type leaf struct {
	pages [leafPages]*[PageSize]byte
	lent  [leafPages]bool // Space.Page has given the page out for writing
}

// pageTable holds the pages that have been touched. The rest read as zeros.
type pageTable struct {
	leaves map[uint64]*leaf
	count  int
	recent [64]struct {
		key  uint64
		leaf *leaf
	}
}

func pageIndex(addr uint64) uint64 { return addr / PageSize % leafPages }

// leaf returns the leaf for an address, or nil.
func (t *pageTable) leaf(addr uint64) *leaf {
	key := addr / leafSpan
	recent := &t.recent[key%uint64(len(t.recent))]
	if recent.leaf == nil || recent.key != key {
		recent.key, recent.leaf = key, t.leaves[key]
	}
	return recent.leaf
}

// touch returns the page for an address, making it if need be, or nil at the limit.
func (t *pageTable) touch(addr uint64) *[PageSize]byte {
	l := t.leaf(addr)
	if l != nil && l.pages[pageIndex(addr)] != nil {
		return l.pages[pageIndex(addr)]
	}
	if t.count == Limit/PageSize {
		return nil
	}
	if l == nil {
		if t.leaves == nil {
			t.leaves = map[uint64]*leaf{}
		}
		l = new(leaf)
		t.leaves[addr/leafSpan] = l
	}
	t.count++
	l.pages[pageIndex(addr)] = new([PageSize]byte)
	return l.pages[pageIndex(addr)]
}

func (t *pageTable) read(addr uint64, p []byte) {
	for len(p) > 0 {
		n := min(len(p), int(PageSize-addr%PageSize))
		if l := t.leaf(addr); l != nil && l.pages[pageIndex(addr)] != nil {
			copy(p, l.pages[pageIndex(addr)][addr%PageSize:])
		} else {
			clear(p[:n])
		}
		addr, p = addr+uint64(n), p[n:]
	}
}

func (t *pageTable) write(addr uint64, p []byte) error {
	for len(p) > 0 {
		page := t.touch(addr)
		if page == nil {
			return errFull
		}
		n := copy(page[addr%PageSize:], p)
		addr, p = addr+uint64(n), p[n:]
	}
	return nil
}

// drop frees the pages that start in a range.
func (t *pageTable) drop(from, to uint64) {
	dropIn := func(key uint64) {
		l := t.leaves[key]
		for addr := max(from, key*leafSpan); l != nil && addr < min(to, (key+1)*leafSpan); addr += PageSize {
			if l.pages[pageIndex(addr)] != nil {
				l.pages[pageIndex(addr)] = nil
				t.count--
			}
		}
	}
	if (to-from)/leafSpan > uint64(len(t.leaves)) { // a vast range, mostly untouched
		for key := range t.leaves {
			dropIn(key)
		}
		return
	}
	for key := from / leafSpan; key*leafSpan < to; key++ {
		dropIn(key)
	}
}
