package link_test

import (
	"strings"
	"testing"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/link"
)

const program = `	.global _start, f, g
	.type f,@function; .type g,@function
_start:	brsl $0,f
	ila $3,1f
	.section .a,"ax"
f:	br g
	.section .b,"ax"
g:	bi $0
	.section .rodata.str,"aMS",@progbits,1
1:	.string "text"
	.data
	.long f
	.comm pool,16
`

func TestScriptErrors(t *testing.T) {
	for text, want := range map[string]string{
		"SECTIONS { .text : { *(.text) }":                      "x.ld:1:32: error: the script ends too early; expected \"}\"",
		"x = 1 +;":                                             `x.ld:1:8: error: expected a number, a symbol or a function, not ";"`,
		"x = 1/0;":                                             "x.ld:1:6: error: division by zero",
		"x = nobody;":                                          "undefined symbol `nobody'",
		"x = y + 1; y = x + 1;":                                "does not settle",
		"x = ADDR(.nothing);":                                  "no section .nothing",
		"x = 12q;":                                             `"12q" is not a number`,
		"/* open":                                              "no closing */",
		"ENTRY(“f”)":                                           "typographic quote",
		"PHDRS { a PT_LOAD; }":                                 "PHDRS is not supported",
		"OUTPUT_ARCH(powerpc)":                                 "must name the SPU",
		"INCLUDE nothing.ld":                                   "cannot find nothing.ld",
		"\x00\x01":                                             "not an SPU object, an archive or a linker script",
		"x = " + strings.Repeat("(", 2000):                     "limit of 1000",
		"x = " + strings.Repeat("-", 2000):                     "limit of 1000",
		`ASSERT(0, "too big")`:                                 "x.ld:1:1: error: too big",
		"SECTIONS { } INSERT AFTER .txet":                      "INSERT names .txet",
		"SECTIONS { .x : { b.o(.text) } }":                     "b.o is not among the inputs",
		"SECTIONS { .x : { *(.a) } > ram }":                    "MEMORY has no region ram",
		"SECTIONS { .x : ALIGN(3) { *(.a) } }":                 "not a power of two",
		"SECTIONS { .x : { . += 0xf0000000; } }":               "the limits are 256 MiB",
		"SECTIONS { .x : { *(.a) . = 0; } }":                   "backwards",
		"SECTIONS { . = -1; }":                                 "not a 32-bit address",
		"SECTIONS { /DISCARD/ : { *(.b) } }":                   "a.s:6: error: reference to `g' in a.s(.b), which is discarded",
		"SECTIONS { .text 0 : { *(.text) } .x 4 : { *(.a) } }": "would have to start at the same address",
		"SECTIONS { OVERLAY 0x1004 : { .a { *(.a) } .b { *(.b) } } }":   "DMA needs a multiple of 16",
		"SECTIONS { OVERLAY : { .a { *(.a .text) } .b { *(.b) } } }":    "must be resident",
		"MEMORY { m : o = 0, l = 4 } SECTIONS { .x : { *(.text) } >m }": "overflows region m by 4 bytes",
	} {
		_, err := link.Link([]link.Input{source(t, "a.s", program), script(text)}, link.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %.300v, want %q", text, err, want)
		}
	}
}

func TestScriptAsEditorsSaveIt(t *testing.T) {
	image := mustLink(t, link.Options{}, source(t, "a.s", program), script("\ufeff/* a note */\r\nx = 2K;\r\ny = x + 1"))
	wantSymbols(t, image, map[string]uint32{"y": 2049})
}

// linkEveryWay must end, and not panic, whatever the inputs are.
func linkEveryWay(inputs ...link.Input) {
	small := &link.Range{Last: 0x7ff}
	for _, options := range []link.Options{
		{Map: &strings.Builder{}, StackSymbols: true, EmitRelocs: true, EmitFixups: true},
		{GCSections: true, AllowUndefined: true, StripSymbols: true, Overlays: link.OverlayOptions{ExtraStubs: true}},
		{Relocatable: true, Map: &strings.Builder{}},
		{LocalStore: small, Overlays: link.OverlayOptions{Auto: true, Rodata: true, Reserved: new(uint32(16))}},
	} {
		_, _ = link.Link(inputs, options) // most are errors
	}
}

func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		link.DefaultScript(),
		"SECTIONS { OVERLAY 0x400 : NOCROSSREFS AT(0x900) { .a { *(.a) } .b { a.o(.b) LONG(1) } = 0xff } } INSERT BEFORE .data",
		"MEMORY { m (rx) : o = 16, l = 4K } SECTIONS { .t : SUBALIGN(8) { KEEP(*(SORT(.[ab]))) . += 4; x = MAX(., 3) ? 1 : ~2; } >m AT>m /DISCARD/ : { *(.data) } }",
	} {
		f.Add(seed)
	}
	object := source(f, "a.s", program)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		t.Chdir(dir)
		if !strings.Contains(strings.NewReplacer("/*", "", "*/", "", "/DISCARD/", "").Replace(text), "/") { // no paths out of the empty folder
			linkEveryWay(object, script(text))
		}
	})
}

func FuzzObject(f *testing.F) {
	for _, text := range []string{
		program,
		".global _start\n_start: brsl $0,1f\nbrsl $0,2f\n.section .text.a,\"axG\",@progbits,a,comdat\n1: ai $1,$1,-32\n.space 900\n" +
			".section .text.b,\"ax\"\n2: .space 900\nbr 1b\n.section .text.c,\"ax\"\n.space 900\n.section ._ea,\"w\"\n3: .long 3b@ppu",
	} {
		data, err := assemble(f, "a.s", text).Bytes()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	overlays := script("SECTIONS { OVERLAY : { .a { *(.a) } .b { *(.b) } } } INSERT AFTER .text")
	f.Fuzz(func(_ *testing.T, data []byte) {
		if elf.Identify(data) == elf.ObjectFile {
			linkEveryWay(link.Bytes("a.o", data), overlays)
		}
	})
}
