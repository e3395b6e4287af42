package memory

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

func alloc(t *testing.T, s *Space, name string, size uint64) *Block {
	t.Helper()
	b, err := s.Alloc(name, size)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// A flat array with a state for each page is the reference.
func TestSpaceAgreesWithFlatMemory(t *testing.T) {
	const pages, base = 12, leafSpan - 6*PageSize
	var (
		s                Space
		flat             [pages * PageSize]byte
		mapped, readOnly [pages]bool
	)
	random := rand.New(rand.NewPCG(3, 4))
	all := func(from, to int, ok func(int) bool) bool {
		for ; from < to; from++ {
			if !ok(from) {
				return false
			}
		}
		return true
	}
	for step := range 5000 {
		from := random.IntN(pages)
		to := min(pages, from+1+random.IntN(3))
		addr, size := uint64(base+from*PageSize), uint64((to-from)*PageSize)
		start, end := from*PageSize+random.IntN(2000), to*PageSize-random.IntN(2000)
		var err error
		ok := true
		switch random.IntN(8) {
		case 0, 1:
			err = s.Map(Region{Name: "r", Addr: addr, Size: size})
			ok = all(from, to, func(p int) bool { return !mapped[p] })
			for p := from; ok && p < to; p++ {
				mapped[p], readOnly[p] = true, false
			}
		case 2:
			s.Unmap(addr, size)
			clear(mapped[from:to])
			clear(flat[from*PageSize : to*PageSize])
		case 3:
			s.Protect(addr, size, step%3 == 0)
			for p := from; p < to; p++ {
				readOnly[p] = step%3 == 0
			}
		case 4, 5:
			data := bytes.Repeat([]byte{byte(step)}, end-start)
			err = s.Write(uint64(base+start), data)
			if ok = all(from, to, func(p int) bool { return mapped[p] && !readOnly[p] }); ok {
				copy(flat[start:], data)
			}
		default:
			data := bytes.Repeat([]byte{0xee}, end-start)
			err = s.Read(uint64(base+start), data)
			if ok = all(from, to, func(p int) bool { return mapped[p] }); ok && !bytes.Equal(data, flat[start:end]) {
				t.Fatalf("step %d read the wrong bytes", step)
			}
		}
		if (err == nil) != ok {
			t.Fatalf("step %d: error %v, want success %v", step, err, ok)
		}
	}
}

func TestOverrunsNameTheBuffer(t *testing.T) {
	var s Space
	in, out := alloc(t, &s, "in", 100), alloc(t, &s, "out", PageSize)
	if err := s.Check(in.Addr(), 112, true); err != nil {
		t.Errorf("the last quadword is out of reach: %v", err)
	}
	for want, err := range map[string]error{
		"just past the end of in (112 bytes at 0x10000)": s.Check(in.Addr(), 128, false),
		"16 bytes before out":                            s.Check(out.Addr()-16, 32, false),
		"32 bytes past the end of out":                   s.Check(out.Addr()+PageSize+32, 16, false),
		"0xfffffffffffffff0 is outside every buffer":     s.Check(1<<64-16, 32, false),
	} {
		if _, ok := errors.AsType[*AccessError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMemoryIsLimitedAndLazy(t *testing.T) {
	var s Space
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	b := alloc(t, &s, "all", Limit)
	if err := s.Write(b.Addr()+Limit-4, []byte{0, 0, 0, 1}); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("one word of 4 GiB took %d bytes", used)
	}
	if _, err := s.Alloc("more", 1); err == nil || !strings.Contains(err.Error(), "4 GiB") {
		t.Errorf("past the limit: %v", err)
	}
	b.Free()
	alloc(t, &s, "again", Limit)
}

func TestAllocSkipsTheAvoidedRange(t *testing.T) {
	var s Space
	s.Avoid(1<<20, 1<<20)
	if large, small := alloc(t, &s, "large", 1<<20), alloc(t, &s, "small", 16); large.Addr() < 2<<20 || small.Addr() >= 1<<20 {
		t.Errorf("large at %#x, small at %#x", large.Addr(), small.Addr())
	}
}

func TestReservations(t *testing.T) {
	var s Space
	line := alloc(t, &s, "b", PageSize).Addr() + LineSize
	lost := 0
	r := &Reservation{Lost: func() { lost++ }}
	page, epoch := s.Page(line, true), s.Epoch()
	s.Reserve(r, line+5)
	if page == nil || s.Epoch() == epoch || s.Page(line, true) != nil || s.Page(line, false) != page {
		t.Error("a reserved page must be withdrawn for writing, and only for writing")
	}
	if err := errors.Join(s.Write(line-1, []byte{1}), s.Write(line+LineSize, []byte{1})); err != nil || !r.Holds(line) {
		t.Errorf("writes to the neighbouring lines ended the reservation (%v)", err)
	}
	if err := s.Write(line+LineSize-1, []byte{0}); err != nil || r.Holds(line) || lost != 1 {
		t.Errorf("a write of unchanged data left the reservation (%v)", err)
	}
}
