package host

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	tidy   = "p cnf 3 2\n1 -2 0\n-1 2 3 0\n"
	satlib = "c made for a test\nc\nc    clause length = 3 \nc\np cnf 3  2 \n 1 -2 0\n-1 2 3 0\n%\n0\n\n"
)

func TestOrdinaryFiles(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(satlib)
	if err != nil {
		t.Fatal(err)
	}
	want := formula{3, [][]literal{{1, -2}, {-1, 2, 3}}}
	for _, text := range []string{
		tidy, satlib, utf16, "\ufeff" + tidy, tidy + "0\n", strings.ToUpper(tidy),
		strings.ReplaceAll(satlib, "\n", "\r\n"),
		strings.ReplaceAll(satlib, "\n", "\r"),
		strings.ReplaceAll(tidy, " ", "\t"),
		"c caf\xe9\n\np cnf 3 2\n1\n-2\n0 -1 c the second\ncomment\n2 +3",
		"p cnf 3 3\n-2 1 -2 0\n3 1 -3 0\n3 2 -1 0",
	} {
		if got, err := parseDIMACS("f.cnf", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range []struct{ text, place, cause string }{
		{"c nothing\n", "f.cnf", `has no line "p cnf`},
		{"1 2 0\n", "f.cnf:1", `want "p cnf VARIABLES CLAUSES" or a comment that starts with c, not "1 2 0"`},
		{"p wcnf 3 2\n", "f.cnf:1", `not "p wcnf 3 2"`},
		{"p cnf 0 2\n", "f.cnf:1", `"0" is no number of variables`},
		{"p cnf 3 x\n", "f.cnf:1", `"x" is no number of clauses`},
		{"p cnf 3 99999999\n", "f.cnf:1", "too many: local store has 240 KiB"},
		{tidy + tidy, "f.cnf:4", "a second p line"},
		{tidy + "1 0\n", "f.cnf:4", "more clauses than the 2"},
		{"p cnf 3 2\n1 2\n2 3\n", "f.cnf", "declares 2 clauses, but has 1"},
		{"p cnf 3 2\n1 -4 0\n", "f.cnf:2", "the literal -4 is beyond the 3 variables"},
		{"p cnf 3 2\n1,2,0\n", "f.cnf:2", `"1,2,0" is no literal`},
		{"p cnf 3 2\n1 0\n0\n", "f.cnf:3", "this clause is empty"},
		{"p cnf 3 2\n" + strings.Repeat("1 ", 70_000), "f.cnf:2", "too many literals"},
	} {
		if _, err := parseDIMACS("f.cnf", []byte(c.text)); err == nil || !strings.HasPrefix(err.Error(), c.place) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: got %v, want %s and %s", c.text, err, c.place, c.cause)
		}
	}
}

func FuzzDIMACS(f *testing.F) {
	f.Add(tidy)
	f.Add(satlib)
	f.Add("p cnf 2 2\r\n1 -1 0 2 2")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := parseDIMACS("f.cnf", []byte(text))
		if err != nil {
			return
		}
		if again, err := parseDIMACS("f.cnf", []byte(dimacs(got.variables, got.clauses))); err != nil || !reflect.DeepEqual(again, got) {
			t.Errorf("%v is read back as %v, %v", got, again, err)
		}
		if l, err := layOut(got, 0, true, false); err == nil && len(l.words)*wordBytes > formulaBytes {
			t.Errorf("a layout of %d words was let through", len(l.words))
		}
	})
}
