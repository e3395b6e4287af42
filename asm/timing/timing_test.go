package timing

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/internal/testenv"
	"github.com/spukit/spukit/isa"
)

func listing(t *testing.T, source string) []string {
	t.Helper()
	code, _, err := Read("k.s", []byte(source), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	if err := code.WriteListing(&b, Options{}); err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(b.String(), "\n"), "\n")
}

// The paper's text has lost its columns, so this compares each line's fields.
func TestExcerptOfBackuesAndMajumder(t *testing.T) {
	paper, err := os.ReadFile(testenv.Shared(t, "papers/backues-sar-on-cell.txt"))
	if err != nil {
		t.Fatal(err)
	}
	excerpt := regexp.MustCompile(`(?m)^[01]D\t\d+\t(.*)$`).FindAllStringSubmatch(strings.ReplaceAll(string(paper), `\$`, "$"), -1)
	if len(excerpt) != 15 {
		t.Fatalf("the excerpt has %d lines", len(excerpt))
	}
	// It begins with the second of a pair, in cycle 2.
	source := "nop\nlnop\nnop\nlnop\nnop\n"
	for _, line := range excerpt {
		source += line[1] + "\n"
	}
	for i, got := range listing(t, source)[5:] {
		if strings.Join(strings.Fields(got), "\t") != excerpt[i][0] {
			t.Errorf("got %q, want %q", got, excerpt[i][0])
		}
	}
}

func TestColumnsOfTheReferenceSheet(t *testing.T) {
	sheet, err := os.ReadFile(testenv.Shared(t, "reference/timing.md"))
	if err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`(?m)^[01][Dd] .*$`).FindAllString(string(sheet), -1)
	var source string
	for _, line := range want {
		source += line[59:] + "\n"
	}
	if got := listing(t, source); len(want) != 4 || strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestChartWrapsAtFiftyCycles(t *testing.T) {
	lines := listing(t, strings.Repeat("fa $3,$3,$3\n", 9))
	if want := "0  0123" + strings.Repeat(" ", 39) + "-----89      fa $3,$3,$3"; lines[8] != want {
		t.Errorf("got\n%s\nwant\n%s", lines[8], want)
	}
}

// A run would miss at the branch, wait for the hint and run out of instructions.
func TestListingIgnoresBranchesAndFetch(t *testing.T) {
	for _, line := range listing(t, "hbrr 1f, 2f\n.rept 8\nlnop\n.endr\n1: br 2f\n2:\n.rept 200\nlqa $3, 0\n.endr\n") {
		if strings.Contains(line, "-") {
			t.Fatalf("a wait in %q", line)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("f: a $3,$3,$4 # timing-begin x\n.align 4\n1: lqd $3,0($3); brnz $3,1b\n# timing-end")
	f.Add(".macro m\ndfa $3,$3,$3\n.endm\n.section a,\"ax\"\nf: m\n.long 1\nhbrr f,f\nbr f")
	f.Add("\xef\xbb\xbf.struct 4\nf: .space 4\r\n.text\r\n.byte 1\n.text 1\nbr g")
	f.Add("")
	f.Fuzz(func(t *testing.T, source string) {
		code, _, err := Read("k.s", []byte(source), asm.Options{ReadFile: func(string) ([]byte, error) { return nil, os.ErrNotExist }})
		if err != nil {
			return
		}
		symbol, _ := code.Symbol("f")
		region, _ := code.Region("x")
		for _, part := range []*Code{code, symbol, region} {
			if part == nil {
				continue
			}
			for _, write := range []func(io.Writer, Options) error{part.WriteListing, part.WriteLoops} {
				if err := write(io.Discard, Options{Chip: isa.PowerXCell}); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
