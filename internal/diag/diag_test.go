package diag

import (
	"slices"
	"testing"
)

func TestText(t *testing.T) {
	d := Diagnostic{
		Place:   Place{File: "k.s", Line: 12, Column: 13, Length: 3, Source: "\tai 世, 1, 512 \x1b[2J"},
		Message: "too large", Notes: []Note{{Message: "use il"}},
	}
	want := "k.s:12:13: error: too large\n" +
		"   12 | \tai 世, 1, 512 \ufffd[2J\n" +
		"      | \t          ^~~\n" +
		"note: use il"
	if got := d.Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestListIsAnErrorOnlyIfItHoldsOne(t *testing.T) {
	warnings := List{{Severity: Warning}}
	if warnings.Err() != nil || append(warnings, Diagnostic{}).Err() == nil {
		t.Error("Err does not follow the severities")
	}
}

func TestNearest(t *testing.T) {
	known := slices.Values([]string{"shufb", "selb", "printf", "a"})
	for typed, want := range map[string]string{"shfub": "shufb", "PRINTF": "printf", "print": "printf", "b": "", "rotqby": ""} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("%s suggests %q, want %q", typed, got, want)
		}
	}
}
