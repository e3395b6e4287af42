package emu_test

import (
	"errors"
	"io"
	"testing"

	"github.com/spukit/spukit/emu"
	"github.com/spukit/spukit/internal/testenv"
)

func TestTypedAccessIsBigEndian(t *testing.T) {
	b := testenv.Must(testenv.Must(emu.New(emu.Config{})).Alloc("b", 12))
	type block struct {
		N uint32
		X [2]float32
	}
	want, got := block{0x01020304, [2]float32{1, -2}}, block{}
	if err := errors.Join(b.Store(0, want), b.Load(0, &got)); err != nil || got != want {
		t.Errorf("loaded %v, %v", got, err)
	}
	raw, err := io.ReadAll(io.NewSectionReader(b, 0, 100))
	if err != nil || string(raw) != "\x01\x02\x03\x04\x3f\x80\x00\x00\xc0\x00\x00\x00" {
		t.Errorf("bytes %x, %v", raw, err)
	}
	for _, err := range []error{b.Store(4, want), b.Load(-1, &got), b.Store(0, 1), b.Load(0, "text")} {
		if err == nil {
			t.Error("a bad access succeeded")
		}
	}
}

func TestLocalStoreIsABufferUntilClose(t *testing.T) {
	withSPE(t, "lqa $3, 0x8000; stqa $3, 0x8010; stop 0x2000", func(th *emu.Thread, s *emu.SPE) {
		store, copied := s.LocalStore(), uint64(0)
		store.Free() // which is only for main memory
		testenv.Expect(t, "store", store.Store(0x8008, uint64(77)), nil)
		testenv.Must(s.Run(th))
		testenv.Expect(t, "load", store.Load(0x8018, &copied), nil)
		testenv.Expect(t, "the copy", copied, 77)
		testenv.Expect(t, "close", s.Close(), nil)
		if s.LocalStore().Load(0x8018, &copied) == nil {
			t.Error("a closed SPE still has a local store")
		}
	})
}
