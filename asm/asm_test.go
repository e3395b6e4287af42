package asm_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf"
)

// The dialect that GNU as shares is tested against its results in tests/gnuas.

var (
	expectedMessage = regexp.MustCompile(`(ERROR|WARNING|NOTE) "([^"]*)"`)
	expectedBytes   = regexp.MustCompile(`(?:#|//) = ([0-9a-f]+)`)
)

// TestExpectations checks the files in testdata against the comments on their lines.
func TestExpectations(t *testing.T) {
	for _, path := range []string{"testdata/errors.s", "testdata/warnings.s", "testdata/differences.s"} {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var listing asm.Listing
		object, messages, err := asm.Assemble(path, source, asm.Options{Listing: &listing})
		if err != nil {
			messages, _ = errors.AsType[asm.Diagnostics](err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			own := slices.DeleteFunc(slices.Clone(messages), func(d asm.Diagnostic) bool { return d.Line != i+1 })
			if problem := checkMessages(line, own); problem != "" {
				t.Errorf("%s:%d: %s; got:\n%v", path, i+1, problem, own)
			}
			if want := expectedBytes.FindStringSubmatch(line); want != nil {
				if got := bytesOfLine(object, &listing, i+1); got != want[1] {
					t.Errorf("%s:%d: got %s, want %s", path, i+1, got, want[1])
				}
			}
		}
	}
}

func checkMessages(line string, got asm.Diagnostics) (problem string) {
	var current asm.Diagnostic
	for _, want := range expectedMessage.FindAllStringSubmatch(line, -1) {
		var text string
		if want[1] == "NOTE" {
			for _, note := range current.Notes {
				text += note.Message + "\n"
			}
		} else if len(got) > 0 && strings.EqualFold(got[0].Severity.String(), want[1]) {
			current, text, got = got[0], got[0].Message, got[1:]
		}
		if !strings.Contains(text, want[2]) {
			return "want " + want[0]
		}
	}
	if len(got) > 0 {
		return "a message too many"
	}
	return ""
}

func bytesOfLine(object *elf.Object, listing *asm.Listing, line int) (digits string) {
	for _, s := range listing.Statements {
		if object != nil && s.Line == line && s.Size > 0 {
			digits += hex.EncodeToString(object.Sections[s.Section].Data[s.Offset:][:s.Size])
		}
	}
	return digits
}

func assemble(t *testing.T, name, source string, options asm.Options) *elf.Object {
	t.Helper()
	object, warnings, err := asm.Assemble(name, []byte(source), options)
	if err != nil || len(warnings) > 0 {
		t.Fatalf("%q: %v %v", source, err, warnings)
	}
	return object
}

// files makes an Options.ReadFile.
func files(texts map[string]string) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if text, found := texts[filepath.ToSlash(path)]; found {
			return []byte(text), nil
		}
		return nil, os.ErrNotExist
	}
}

func TestOptions(t *testing.T) {
	headers := files(map[string]string{
		"src/n.h": "#define N 1", "inc/n.h": "#define N 2", "inc/m.inc": ".byte 3", "src/beside.inc": ".byte 4", "inc/data": "\x00\r\nabc",
	})
	for _, c := range []struct {
		name, source string
		options      asm.Options
		want         string
	}{
		{"t.s", ".byte x\nx = 2\n.byte x", asm.Options{Symbols: map[string]int64{"x": 1}}, "0102"},
		{"t.S", ".byte A, B", asm.Options{Defines: []string{"A", "B=2+3"}}, "0105"},
		{"t.s", "#define A 7\n.byte A", asm.Options{Preprocess: true}, "07"},
		{"src/t.S", "#include \"n.h\"\n.byte N\n#undef N\n#include <n.h>\n.byte N", asm.Options{IncludeDirs: []string{"inc"}}, "0102"},
		{"src/t.s", `.include "m.inc"; .include "beside.inc"; .incbin "data", 1, 3`, asm.Options{IncludeDirs: []string{"inc"}}, "03040d0a61"},
		{"t.s", ".macro m a\n.byte a\n.endm\nm %1+2", asm.Options{AltMacro: true}, "03"},
		{"t.s", ".align 4\n.byte 1", asm.Options{NoSectionPadding: true}, "01"},
		{"t.s", "lqd $3, 1($4)", asm.Options{RawImmediates: true}, "34004203"},
	} {
		c.options.ReadFile = headers
		if got := hex.EncodeToString(assemble(t, c.name, c.source, c.options).Sections[0].Data); got != c.want {
			t.Errorf("%q: got %s, want %s", c.source, got, c.want)
		}
	}
	if _, _, err := asm.Assemble("t.s", []byte("orx $3, $4"), asm.Options{DD1: true}); err == nil {
		t.Error("DD1.0 has no orx")
	}
}

func TestLineTable(t *testing.T) {
	const source = `#include "m.h"
	lnop
	pair
	.rept 2
	nop
	.endr
	.include "code.inc"
	TWO(nop,
	    lnop)
	stop`
	object := assemble(t, "t.S", source, asm.Options{LineTable: true, ReadFile: files(map[string]string{
		"m.h": ".macro pair\nnop\nlnop\n.endm\n#define TWO(a, b) a; \\\n b\nsync", "code.inc": "\n\nlnop",
	})})
	var got []string
	for at := range uint32(len(object.Sections[0].Data) / 4) {
		line, _ := object.Lines().Find(0, 4*at)
		got = append(got, fmt.Sprint(line.File, ":", line.Line))
	}
	if want := "m.h:7 t.S:2 t.S:3 t.S:3 t.S:5 t.S:5 code.inc:3 t.S:8 t.S:8 t.S:10"; strings.Join(got, " ") != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func FuzzAssemble(f *testing.F) {
	for _, name := range []string{"errors", "warnings", "differences"} {
		source, err := os.ReadFile("testdata/" + name + ".s")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(source, false)
	}
	f.Add([]byte(".altmacro\n.macro m a,b:vararg\nLOCAL x\nx: .byte a,\\b\n.endm\nm %1+2,<3>\n.irp r,1,2\nlr $\\r,$3\n.endr\n.irpc c,12\n.endr"), false)
	f.Add([]byte(".file 1 \"a.c\"\n.loc 1 2 3 view v\n.section .t,\"axG\",@progbits,g,comdat\n1: .uleb128 2f-1b\n.align 3\n2: br 1b\n.reloc .-4,SPU_ADDR32,x"), false)
	f.Add([]byte(".comm a,4\n.weakref b,c\n.eqv d,e+1\n.struct 4\ne:\n.text 1\n.org 8\n.size a,d\n.long b@ppu\n.double 1e3\n.include \"i\""), false)
	f.Add([]byte("#define R(n) $ ## n\n#if 1\nlr R(3), R(4)\n#endif\n#include \"i\"\n#line 5 \"x\"\nnop"), true)
	f.Fuzz(func(t *testing.T, source []byte, preprocess bool) {
		var listing asm.Listing
		object, _, err := asm.Assemble("t.s", source, asm.Options{
			Preprocess: preprocess, LineTable: true, Listing: &listing, ReadFile: files(map[string]string{"i": "lnop"}),
		})
		if err != nil {
			if _, ok := errors.AsType[asm.Diagnostics](err); !ok || !strings.Contains(err.Error(), "error: ") {
				t.Fatalf("a failure without an error: %v", err)
			}
			return
		}
		if err := listing.Write(&strings.Builder{}, object, asm.ListingStyle{Source: true, Expansions: true, Symbols: true}); err != nil {
			t.Fatal(err)
		}
		data, err := object.Bytes()
		if err == nil {
			_, err = elf.ReadObject("t.o", data)
		}
		if err != nil {
			t.Fatalf("the object is not valid: %v", err)
		}
	})
}
