package dump_test

import (
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/dump"
)

// The formats are compared with GNU objdump's in tests/gnuas.

func TestMeasure(t *testing.T) {
	code := func(name string, addr uint32, size int) elf.Section {
		return elf.Section{Name: name, Type: elf.ProgBits, Flags: elf.Alloc | elf.Exec, Addr: addr, Data: make([]byte, size)}
	}
	contents := &elf.Object{Sections: []elf.Section{
		code(".text", 0x80, 0x100), code(".one", 0x180, 0x40), code(".two", 0x180, 0x200),
		{Name: ".data", Type: elf.ProgBits, Flags: elf.Alloc | elf.Write, Addr: 0x400, Data: make([]byte, 0x10)},
		{Name: ".bss", Type: elf.NoBits, Flags: elf.Alloc | elf.Write, Addr: 0x410, Zeros: 0x1000},
		{Name: ".comment", Type: elf.ProgBits, Data: make([]byte, 0x9000)},
	}}
	copy(contents.Sections[0].Data, "\x1c\xf0\x00\x81") // ai $sp, $sp, -64
	image, err := elf.NewImage(contents, 0x80, nil)
	if err != nil {
		t.Fatal(err)
	}
	image.Overlays = []elf.Overlay{{Number: 1, Region: 1, Section: 1, Addr: 0x180, Size: 0x40}, {Number: 2, Region: 1, Section: 2, Addr: 0x180, Size: 0x200}}
	got := dump.Measure(image)
	want := dump.Usage{
		Code: 0x100, Data: 0x10, BSS: 0x1000, Regions: []dump.Region{{Addr: 0x180, Size: 0x200, Overlays: 2}},
		Gaps: 0x100, Stack: got.Stack, Free: 0x40000 - 0x1410 - 64,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func sample() *elf.Object {
	return &elf.Object{
		Name: "t.o",
		Sections: []elf.Section{
			{Name: ".text", Type: elf.ProgBits, Flags: elf.Alloc | elf.Exec, Data: []byte("\x33\x00\x00\x00\x32\x7f\xff\x80data\x01\x02"), Relocs: []elf.Reloc{{Type: elf.RelocRel16, Symbol: 1}}},
			{Name: ".bss", Type: elf.NoBits, Flags: elf.Alloc | elf.Write, Zeros: 16},
		},
		Symbols: []elf.Symbol{{Name: "table", Value: 8, Size: 4, Type: elf.DataSymbol}, {Name: "red\x1b[31m", Bind: elf.Global, Value: 12}},
	}
}

func everything() dump.Options {
	return dump.Options{
		Name: true, FileHeader: true, ProgramHeaders: true, SectionHeaders: true, Symbols: true, Relocs: true, Contents: true,
		Disassemble: true, LineNumbers: true, Source: func(string) []byte { return []byte("one\ntwo") },
	}
}

func TestOddContents(t *testing.T) {
	var out strings.Builder
	if err := dump.Write(&out, dump.Object(sample()), everything()); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.Contains(text, "\x1b") || !strings.Contains(text, "<red^[[31m>:") || !strings.Contains(text, "\t.byte 0x01,0x02\n") {
		t.Errorf("want the escape shown as ^[ and the last two bytes as data:\n%s", text)
	}
}

func FuzzWrite(f *testing.F) {
	object, err := sample().Bytes()
	if err != nil {
		f.Fatal(err)
	}
	image, err := elf.NewImage(sample(), 0, nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(object)
	f.Add(image.Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		file := dump.Raw("t", data, 0xfffffff0)
		if object, err := elf.ReadObject("t", data); err == nil {
			file = dump.Object(object)
		} else if image, err := elf.ReadImage("t", data); err == nil {
			file = dump.Image(image)
			if err := dump.WriteSummary(io.Discard, image); err != nil {
				t.Error(err)
			}
		}
		for _, options := range []dump.Options{everything(), {Relocs: true}, {DisassembleAll: true, Symbol: "table", Start: 2}} {
			if err := dump.Write(io.Discard, file, options); err != nil {
				t.Error(err)
			}
		}
		if err := dump.WriteAssembly(io.Discard, file); err != nil {
			t.Error(err)
		}
	})
}
