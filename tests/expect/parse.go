// Package expect checks the expectations that a kernel states in its comments, and updates them:
//
//	# RUN: --call scale --set '$3=f32:1,2,3,4' --set '$4=f32:0.5'
//	# EXPECT: $3:f32 = 0.5 1 1.5 2
//	# OUTPUT: a line of standard output
//	# STATUS: 0
//	# CYCLES: 20
package expect

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spukit/spukit/internal/diag"
)

// A testCase is one run and what is expected of it.
type testCase struct {
	args   []string // of its RUN lines
	budget uint64   // in cycles; 0 if there is none

	first, last comment
	output      []comment
	values      []value
	status      int
	statusAt    comment
	budgetAt    comment
}

// A comment is a line that holds a keyword.
type comment struct {
	diag.Place
	lead    string // what comes before the keyword
	keyword string
	text    string
}

// A value is one EXPECT: QUERY = WANT +- TOLERANCE.
type value struct {
	comment
	query, want string
	tolerance   float64
}

var commentPattern = regexp.MustCompile(`^(\s*(?:#|//)\s*)(RUN|EXPECT|OUTPUT|STATUS|CYCLES): ?(.*)$`)

// slipPattern matches what was surely meant as an expectation. To pass over it would make a test that cannot fail.
// A keyword in small letters may start prose, so it counts only before a flag, a number or an assignment.
var slipPattern = regexp.MustCompile(`^\s*(?:#|//|;|/\*)[\s\x{a0}#]*(?:` +
	`(?:RUNS?|EXPECT(?:S|ED)?|OUTPUTS?|STATUS|CYCLES?)[\s\x{a0}]*:|(?i:run: *--|expect: *\S+ *=|(?:status|cycles): *\d+$))`)

// parse finds the cases in a source. Each starts at a RUN line, which a backslash continues on the
// next one. Expectations before any RUN line are for a run with no flags.
func parse(name, source string) ([]*testCase, error) {
	var cases []*testCase
	var problems diag.List
	number, continued := 0, false
	for line := range strings.Lines(source) {
		line, number = strings.TrimRight(line, " \t\r\n"), number+1
		if !strings.Contains(line, ":") {
			continue
		}
		parts := commentPattern.FindStringSubmatch(line)
		if parts == nil {
			if slipPattern.MatchString(line) {
				problems = append(problems, diag.Diagnostic{Place: diag.Place{File: name, Line: number, Source: line},
					Message: "this would not be checked: an expectation is # or //, ordinary spaces, and RUN:, OUTPUT:, EXPECT:, STATUS: or CYCLES: in capitals"})
			}
			continue
		}
		at := comment{diag.Place{File: name, Line: number, Source: line}, parts[1], parts[2], parts[3]}
		if len(cases) == 0 || at.keyword == "RUN" && !continued {
			cases = append(cases, &testCase{first: at})
		}
		if continued = false; at.keyword == "RUN" {
			at.text, continued = strings.CutSuffix(at.text, `\`)
		}
		if err := cases[len(cases)-1].add(at); err != nil {
			problems = append(problems, at.problem("%v", err))
		}
	}
	return cases, problems.Err()
}

func (at comment) problem(format string, args ...any) diag.Diagnostic {
	return diag.Diagnostic{Place: at.Place, Message: fmt.Sprintf(format, args...)}
}

func (c *testCase) add(at comment) (err error) {
	c.last = at
	switch text := strings.TrimSpace(at.text); at.keyword {
	case "RUN":
		words, err := splitWords(text)
		c.args = append(c.args, words...)
		return err
	case "OUTPUT":
		c.output = append(c.output, at)
	case "EXPECT":
		v, err := parseValue(at)
		c.values = append(c.values, v)
		return err
	case "STATUS":
		if c.status, err = strconv.Atoi(text); err != nil {
			return fmt.Errorf("STATUS takes an exit status, not %q", text)
		}
		c.statusAt = at
	case "CYCLES":
		if c.budget, err = strconv.ParseUint(strings.ReplaceAll(text, ",", ""), 0, 64); err != nil || c.budget == 0 {
			return fmt.Errorf("CYCLES takes the most cycles that the run may take, not %q", text)
		}
		c.budgetAt = at
	}
	return nil
}

const toleranceMark = " +- "

func parseValue(at comment) (v value, err error) {
	query, want, _ := strings.Cut(at.text, "=")
	v = value{comment: at, query: strings.TrimSpace(query), want: strings.TrimSpace(want)}
	if want, tolerance, ok := strings.Cut(v.want, toleranceMark); ok && !strings.HasPrefix(want, `"`) {
		if v.tolerance, err = strconv.ParseFloat(strings.TrimSpace(tolerance), 64); err != nil || !(v.tolerance >= 0) {
			return v, fmt.Errorf("%q is not a tolerance", tolerance)
		}
		v.want = want
	}
	return v, nil
}

// splitWords parts a command line at spaces, except in quotes. Nothing else of a shell applies.
func splitWords(line string) (words []string, err error) {
	var word []byte
	var quote byte
	for _, c := range []byte(line + " ") {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote, word = c, append([]byte{}, word...)
		case quote != 0 || c != ' ' && c != '\t':
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	return words, nil
}
