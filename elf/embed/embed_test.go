package embed_test

import (
	"bytes"
	stdelf "debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spukit/spukit"
	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/embed"
	"github.com/spukit/spukit/elf/link"
)

const slots = `
	.global _start, _SPUEAR_last
_start:	nop
_SPUEAR_last: stop 0x2000
	.section .toe, "a", @nobits
	.balign 16
_EAR_table: .space 16
_EAR_:	.space 16
	.data
	.int counter@ppu - 8
`

func build(t testing.TB, source string) *elf.Image {
	t.Helper()
	image, _, err := spukit.Build([]spukit.File{{Name: "k.s", Data: []byte(source)}}, spukit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return image
}

func object(t testing.TB, image *elf.Image, options embed.Options) []byte {
	t.Helper()
	data, err := embed.Object("kernel", image, options)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// TestObject has the layout of the CESOF document. The tests of tests/ppe compare with GNU's embedspu.
func TestObject(t *testing.T) {
	image := build(t, slots)
	file, err := stdelf.NewFile(bytes.NewReader(object(t, image, embed.Options{Pointers32: true})))
	if err != nil {
		t.Fatal(err)
	}
	symbols, _ := file.Symbols()
	var relocs []string
	for _, s := range file.Sections {
		if s.Type != stdelf.SHT_RELA {
			continue
		}
		list := make([]stdelf.Rela32, s.Size/12)
		if err := binary.Read(s.Open(), binary.BigEndian, list); err != nil {
			t.Fatal(err)
		}
		for _, r := range list {
			target := symbols[stdelf.R_SYM32(r.Info)-1]
			if target.Name == "" {
				target.Name = file.Sections[target.Section].Name
			}
			relocs = append(relocs, fmt.Sprintf("%s+%d: %s%+d", file.Sections[s.Info].Name, r.Off, target.Name, r.Addend))
		}
	}
	want := []string{
		fmt.Sprintf(".rodata.speelf+%d: counter-8", image.Section(".data").Offset), // GNU's script loses this sign
		".data.spetoe+4: table+0", ".data.spetoe+20: .rodata.speelf+0",
		".data.spehandle+4: .rodata.speelf+0", ".data.spehandle+8: .data.spetoe+0",
	}
	if !slices.Equal(relocs, want) {
		t.Errorf("the relocations are %q, want %q", relocs, want)
	}
	if handle, _ := file.Section(".data.spehandle").Data(); string(handle) != "\x00\x00\x00\x0c\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x04" {
		t.Errorf("the handle and kernel_last are % x", handle)
	}
}

func TestObjectErrors(t *testing.T) {
	const start = ".global _start\n_start: nop\n"
	for _, test := range []struct{ symbol, source, message string }{
		{"my-kernel", start, "cannot name the program handle"},
		{"k", start + ".section .toe,\"a\",@nobits\n_EAR_a: .space 32\n_EAR_b: .space 16", "_EAR_b is at 0xa0, but the next slot of .toe is at 0x90"},
		{"k", start + ".bss\n_EAR_a: .space 16", "_EAR_a has no 8 bytes in the file"},
		{"k", start + ".global _EAR_a\n.set _EAR_a, 64", "_EAR_a is in no section"},
	} {
		if _, err := embed.Object(test.symbol, build(t, test.source), embed.Options{}); err == nil || !strings.Contains(err.Error(), test.message) {
			t.Errorf("got %v, want an error with %q", err, test.message)
		}
	}
}

func TestImages(t *testing.T) {
	image := build(t, slots)
	for _, narrow := range []bool{false, true} {
		data := object(t, image, embed.Options{Pointers32: narrow})
		found, err := embed.Images("k.o", data)
		if err != nil || len(found) != 1 {
			t.Fatalf("found %v, with %v", found, err)
		}
		if e := found[0]; e.Symbol != "kernel" || e.Image.Name != "k.o(kernel)" || !bytes.Equal(e.Image.Data, image.Data) || !bytes.HasPrefix(data[e.Offset:], image.Data) {
			t.Errorf("found %s as %s at %d, with %d bytes", e.Symbol, e.Image.Name, e.Offset, len(e.Image.Data))
		}
	}
	if _, err := embed.Images("k", image.Data); err == nil {
		t.Error("an SPU executable passed for a PowerPC file")
	}
	if _, err := embed.ReadImage("k", bytes.NewReader(image.Data[:len(image.Data)-1])); err == nil {
		t.Error("an image that is cut short was read")
	}
}

func FuzzImages(f *testing.F) {
	image := build(f, slots)
	f.Add(object(f, image, embed.Options{}))
	f.Add(object(f, image, embed.Options{Pointers32: true}))
	f.Fuzz(func(t *testing.T, data []byte) {
		found, _ := embed.Images("fuzz", data)
		for _, e := range found {
			if again, err := embed.Object("k", e.Image, embed.Options{}); err == nil && !bytes.Contains(again, e.Image.Data) {
				t.Error("the object lacks the image")
			}
		}
	})
}

// The example's image is a stored file, which go generate makes.
func TestExampleImageIsUpToDate(t *testing.T) {
	source, err := os.ReadFile("testdata/double.s")
	if err != nil {
		t.Fatal(err)
	}
	object, _, err := asm.Assemble("testdata/double.s", source, asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	linked, err := link.Link([]link.Input{link.Object(object)}, link.Options{Output: "testdata/double.elf", StripSymbols: true})
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(linked.Image.Data, kernel) {
		t.Error("testdata/double.elf is not what double.s builds to: run go generate ./elf/embed")
	}
}
