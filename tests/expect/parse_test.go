package expect

import (
	"slices"
	"strings"
	"testing"
)

func TestRunLines(t *testing.T) {
	cases, err := parse("k.s", "# CYCLES: 5\r\n# RUN: --set '$3=1, 2' \\\r\n// RUN: \"it's\" ''\r\n\tnop # RUN: not a line of its own\r\n# Run: prose")
	if err != nil || len(cases) != 2 || cases[0].budget != 5 || !slices.Equal(cases[1].args, []string{"--set", "$3=1, 2", "it's", ""}) {
		t.Fatalf("got %+v, %v", cases, err)
	}
}

// Whatever a program prints must read back from the comments that --update writes.
func FuzzOutputSurvivesAsComments(f *testing.F) {
	for _, seed := range []string{"a\n\n  b  \n", "\r\x00\xff", "/* \\", "# RUN: 'x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		_, _ = parse("k.s", output) // must not panic
		source := []string{"# RUN:"}
		for _, line := range outputLines(output) {
			source = append(source, comment{lead: "# "}.with("OUTPUT", line))
		}
		cases, err := parse("k.s", strings.Join(source, "\n"))
		if err != nil || len(cases) != 1 {
			t.Fatal(cases, err)
		}
		trial := trial{testCase: cases[0]}
		if trial.judgeOutput(outputLines(output)); len(trial.Problems) > 0 {
			t.Error(trial.Problems)
		}
	})
}
