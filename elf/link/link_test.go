package link_test

import (
	"encoding/hex"
	"testing"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link"
)

func assemble(t testing.TB, name, source string) *elf.Object {
	t.Helper()
	object, _, err := asm.Assemble(name, []byte(source), asm.Options{LineTable: true})
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func source(t testing.TB, name, text string) link.Input { return link.Object(assemble(t, name, text)) }

func mustLink(t testing.TB, options link.Options, inputs ...link.Input) *elf.Image {
	t.Helper()
	result, err := link.Link(inputs, options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Image
}

func wantSymbols(t *testing.T, image *elf.Image, want map[string]uint32) {
	t.Helper()
	for name, value := range want {
		if s, ok := image.Lookup(name); !ok || s.Value != value {
			t.Errorf("%s = %#x (defined: %v), want %#x", name, s.Value, ok, value)
		}
	}
}

func TestDefaultLayoutWithLazyLibrary(t *testing.T) {
	start := assemble(t, "start.s", ".global _start\n_start: ila $1,__stack\nbrsl $0,main\n")
	runtime := link.Lazy("runtime", func(symbol string) (*elf.Object, error) {
		if symbol == "_start" {
			return start, nil
		}
		return nil, nil
	})
	image := mustLink(t, link.Options{}, source(t, "a.s", ".global main\nmain: lqa $3,x\nbi $0\n.data\nx: .long main\n.comm pool,20,16\n"), runtime)
	wantSymbols(t, image, map[string]uint32{"main": 0, "_start": 8, "x": 0x80, "_edata": 0x84, "pool": 0x90, "_end": 0xb0, "__stack": 0x3fff0})
	if got, want := hex.EncodeToString(image.Section(".text").Data), "308010033500000043fff801337ffe80"; got != want {
		t.Errorf(".text is %s, want %s", got, want)
	}
	if got := image.Describe(12, 0).String(); image.Entry != 8 || got != "_start+0x4 (start.s:3)" {
		t.Errorf("entry %#x, and 12 is %s", image.Entry, got)
	}
}
