package elf_test

import (
	"bytes"
	stdelf "debug/elf"
	"reflect"
	"testing"

	"github.com/spukit/spukit/elf"
)

func sampleObject() *elf.Object {
	return &elf.Object{
		Name: "a.o",
		Sections: []elf.Section{
			{
				Name: ".text", Type: elf.ProgBits, Flags: elf.Alloc | elf.Exec, Align: 8, Data: []byte{0x33, 0, 0, 0, 0x42, 0, 0, 3},
				Relocs: []elf.Reloc{{Offset: 0, Symbol: 2, Type: elf.RelocRel16}, {Offset: 4, Symbol: 0, Addend: -4, Type: elf.RelocAddr18}},
			},
			{Name: ".bss", Type: elf.NoBits, Flags: elf.Alloc | elf.Write, Align: 16, Zeros: 64},
		},
		Symbols: []elf.Symbol{
			{Section: 1, Type: elf.SectionSymbol},
			{Name: "main", Section: 0, Size: 8, Bind: elf.Global, Type: elf.FuncSymbol, Visibility: elf.Hidden},
			{Name: "puts", Section: elf.Undefined, Bind: elf.Weak},
			{Name: "pool", Section: elf.Common, Value: 16, Size: 32, Bind: elf.Global, Type: elf.DataSymbol},
		},
		Groups: []elf.Group{{Signature: 1, Comdat: true, Sections: []int{0}}},
	}
}

func encode(t testing.TB, o *elf.Object) []byte {
	t.Helper()
	data, err := o.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestObjectRoundTrip(t *testing.T) {
	want := sampleObject()
	got, err := elf.ReadObject("a.o", encode(t, want))
	if err != nil {
		t.Fatal(err)
	}
	for i := range got.Sections {
		got.Sections[i].Offset = 0
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("read back\n%+v\nwant\n%+v", got, want)
	}
}

func TestStandardLibraryReadsObject(t *testing.T) {
	f, err := stdelf.NewFile(bytes.NewReader(encode(t, sampleObject())))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, s := range f.Sections {
		names = append(names, s.Name)
	}
	if want := []string{"", ".group", ".text", ".rela.text", ".bss", ".symtab", ".strtab", ".shstrtab"}; !reflect.DeepEqual(names, want) {
		t.Errorf("sections %q, want %q", names, want)
	}
	symbols, err := f.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	if want := (stdelf.Symbol{Name: "main", Info: 0x12, Other: 2, Section: 2, Size: 8}); f.Machine != 23 || symbols[1] != want {
		t.Errorf("machine %d, symbol %+v; want 23, %+v", f.Machine, symbols[1], want)
	}
}
