package link_test

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"reflect"
	"strings"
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

func script(text string) link.Input { return link.Bytes("x.ld", []byte(text)) }

// TestRelocations patches a word of zeros at 0x100. The results are worked out from the ABI's table.
func TestRelocations(t *testing.T) {
	for _, c := range []struct {
		kind        elf.RelocType
		value, want uint32
	}{
		{elf.RelocAddr10, 0x1230, 0x123 << 14}, {elf.RelocAddr16, 0x3fffc, 0xffff << 7},
		{elf.RelocAddr16Hi, 0x12345678, 0x1234 << 7}, {elf.RelocAddr16Lo, 0x12345678, 0x5678 << 7},
		{elf.RelocAddr18, 0x3ffff, 0x3ffff << 7}, {elf.RelocAddr32, 0x12345678, 0x12345678},
		{elf.RelocRel16, 0xf8, 0xfffe << 7}, {elf.RelocAddr7, 0xff, 0x7f << 14},
		{elf.RelocRel9, 0x100 + 4*0x85, 1<<23 | 5}, {elf.RelocRel9I, 1<<32 + 0x100 - 4*0xfb, 2<<14 | 5},
		{elf.RelocAddr10I, 0xffffffff, 0x3ff << 14}, {elf.RelocAddr16I, 0x7fff, 0x7fff << 7},
		{elf.RelocRel32, 0x80, 0xffffff80}, {elf.RelocAddr16X, 0xffff, 0xffff << 7},
		{elf.RelocNone, 4, 0}, {elf.RelocPPU32, 4, 0}, {elf.RelocAddPIC, 4, 0},
	} {
		object := &elf.Object{
			Sections: []elf.Section{{Name: ".text", Type: elf.ProgBits, Flags: elf.Alloc, Data: make([]byte, 4), Relocs: []elf.Reloc{{Type: c.kind, Addend: 4}}}},
			Symbols:  []elf.Symbol{{Name: "x", Value: c.value - 4, Section: elf.Absolute, Bind: elf.Global}},
		}
		image := mustLink(t, link.Options{SectionStart: map[string]uint32{".text": 0x100}}, link.Object(object))
		if got := binary.BigEndian.Uint32(image.Section(".text").Data); got != c.want {
			t.Errorf("%v of %#x gives %#08x, want %#08x", c.kind, c.value, got, c.want)
		}
	}
}

func TestMergedStringsKeepTextAndAlignment(t *testing.T) {
	texts := []string{"a", "", "%s", "hello, world", "world", "a", "%s"}
	for _, align := range []uint32{1, 16} {
		var inputs []link.Input
		for i, text := range texts {
			inputs = append(inputs, source(t, "a.s", fmt.Sprintf(".section .rodata.str,\"aMS\",@progbits,1\n.string \"pad\"\n.balign %d\n1: .string %q\n.data\n.long 1b # %d", align, text, i)))
		}
		image := mustLink(t, link.Options{}, inputs...)
		pool := image.Section(".rodata").Data
		for i, want := range texts {
			addr := binary.BigEndian.Uint32(image.Section(".data").Data[4*i:])
			if got, _, _ := strings.Cut(string(pool[addr:]), "\x00"); got != want || addr%align != 0 {
				t.Errorf("aligned to %d, %q is at %#x, where %q is", align, want, addr, got)
			}
		}
		if want := "pad\x00a\x00%s\x00hello, world\x00"; align == 1 && string(pool) != want {
			t.Errorf("the strings are %q, want %q", pool, want)
		}
	}
}

func TestConstructorsStayWhereStartUpCodeLooks(t *testing.T) {
	list := func(name, section string, word int) link.Input {
		return source(t, name, fmt.Sprintf(".section %s,\"aw\"\n.long %d\n", section, word))
	}
	image := mustLink(t, link.Options{}, list("a.o", ".ctors.65434", 3), list("crtend.o", ".ctors", 0), list("b.o", ".ctors", 2), list("lib/crtbegin.o", ".ctors", -1))
	if got, want := hex.EncodeToString(image.Section(".ctors").Data), "ffffffff000000020000000300000000"; got != want {
		t.Errorf(".ctors is %s, want %s", got, want)
	}
}

func TestLinesOfOverlaysAndCollectedCode(t *testing.T) {
	image := mustLink(t, link.Options{GCSections: true},
		source(t, "unused.s", ".section .text.unused,\"ax\"\nlnop\nlnop\n.text\n.global _start\n_start: brsl $0,1f\nbrsl $0,2f\n"+
			".section .a,\"ax\"\n1: bi $0\n.section .b,\"ax\"\n2: bi $0\n"),
		script("SECTIONS { OVERLAY 0x1000 : { .a { *(.a) } .b { *(.b) } } } INSERT AFTER .text"))
	for _, c := range []struct {
		addr          uint32
		overlay, line int
	}{{0, 0, 6}, {4, 0, 7}, {0x1000, 1, 9}, {0x1000, 2, 11}} {
		if got := image.Describe(c.addr, c.overlay).Line; got != c.line {
			t.Errorf("%#x in overlay %d is line %d, want %d", c.addr, c.overlay, got, c.line)
		}
	}
}

func TestInputsAreNotChanged(t *testing.T) {
	const text = ".global _start\n_start: ila $3,1f\nbrsl $0,f\n.section .rodata.str,\"aMS\",@progbits,1\n.string \"ab\"\n1: .string \"b\"\n" +
		".section .a,\"ax\"\nf: bi $0\n.section .b,\"ax\"\nbi $0\n.comm c,4"
	object := assemble(t, "a.s", text)
	mustLink(t, link.Options{EmitFixups: true, EmitRelocs: true}, link.Object(object), script("SECTIONS { OVERLAY : { .a { *(.a) } .b { *(.b) } } } INSERT AFTER .text"))
	if !reflect.DeepEqual(object, assemble(t, "a.s", text)) {
		t.Error("the link changed its input")
	}
}
