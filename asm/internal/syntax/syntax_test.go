package syntax

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func scan(text string) []Token {
	s := Scanner{Text: text}
	tokens, _ := s.Rest(nil, End)
	return tokens
}

// show prints a statement with its expressions in postfix order.
func show(text string, tokens []Token, statement *Statement) string {
	postfix := func(e Expr) string {
		var words []string
		for _, step := range e {
			words = append(words, tokens[step.Token].In(text))
		}
		return strings.Join(words, " ")
	}
	var describe func(o *Operand) string
	describe = func(o *Operand) string {
		s := postfix(o.Value)
		if o.Dollar {
			s = "$:" + s
		}
		if o.Wrapper != 0 {
			s = "%" + tokens[o.Wrapper].In(text) + ":" + s
		}
		if o.Suffix != 0 {
			s += "@" + tokens[o.Suffix].In(text) + ":" + postfix(o.Addend)
		}
		if o.Base != nil {
			s += "(" + describe(o.Base) + ")"
		}
		if o.NoComma {
			s = "_" + s
		}
		return s
	}
	out := fmt.Sprint(statement.Form)
	for i := range statement.Operands {
		out += " {" + describe(&statement.Operands[i]) + "}"
	}
	return out
}

var statements = []struct{ text, want string }{
	{"lnop", "0"},
	{"x:", "1"},
	{"x = 1+2<<3", "2 {1 2 3 << +}"},
	{"x == y", "3 {y}"},
	{"a $3, $4, $5 # c", "0 {$3} {$4} {$5}"},
	{"lqd $3, -16 /* c */ ($sp) // d", "0 {$3} {16 -($sp)}"},
	{"lqd $(n+1), x@l($(2))", "0 {$:n 1 +} {x@l:($:2)}"},
	{"ila $3, %pic(x)+4", "0 {$3} {%pic:x 4 +}"},
	{".long @ppu, x@ppu+4", "0 {@ppu:} {x@ppu:4 +}"},
	{".align 4,,8,", "0 {4} {} {8} {}"},
	{".loc 1 2 is_stmt 0", "0 {1} {_2} {_is_stmt} {_0}"},
	{".if 1|2&4 == [3] && !x || '#'", "0 {1 2 | 4 & 3 == x ! && '#' ||}"},
	{"a (1+", "expected a number or a symbol, found the end of the statement"},
	{"a (1,2)", "expected ')', found ','"},
	{"lqd $3,0($4", "expected ')', found the end of the statement"},
	{"lqd $3,0()", "expected a register, found ')'"},
	{"a $3,$", "expected a register, found the end of the statement"},
	{"a 1)", "unexpected ')'"},
	{"a x@", "expected a name after '@', found the end of the statement"},
	{"x =", "expected a value, found the end of the statement"},
	{".if a = b", "unexpected '=': write == to compare"},
	{"+ 1", "expected a label, an instruction or a directive, found '+'"},
	{`.ascii "abc`, "this string has no closing quote on its line"},
	{"x = " + strings.Repeat("(", 1001) + "1", "this expression is nested deeper than the limit of 1000"},
}

func TestParse(t *testing.T) {
	var parser Parser
	for _, test := range statements {
		tokens := scan(test.text)
		var got string
		if statement, err := parser.Parse(test.text, tokens); err != nil {
			got = err.Message
		} else {
			got = show(test.text, tokens, statement)
		}
		if got != test.want {
			t.Errorf("%.60s:\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	parser := Parser{shapes: map[string]*Statement{"old": {}}, held: cachedTokens}
	if _, err := parser.Parse("x:", scan("x:")); err != nil || len(parser.shapes) != 1 || parser.held != 3 {
		t.Errorf("a full cache now holds %d shapes of %d tokens (error %v)", len(parser.shapes), parser.held, err)
	}
}

func TestSqueeze(t *testing.T) {
	for text, want := range map[string]string{
		"1 + 2 , a  b":    "1+2,a b",
		`a "b  c" d, "e"`: `a "b  c" d,"e"`,
		"(a) (b)":         "(a)(b)",
		"a /* c */ b":     "a b",
		`'a', '\n, ' '`:   "97,10,32",
	} {
		if got := Squeeze(text); got != want {
			t.Errorf("Squeeze(%q) = %q, want %q", text, got, want)
		}
	}
}

// FuzzParse checks that the cache, filled by other statements, gives what
// participle gives for the text itself.
func FuzzParse(f *testing.F) {
	var parser Parser
	for _, test := range statements {
		f.Add(test.text)
		f.Add(strings.NewReplacer("x", "other", "1", "0x10", " ", "  ").Replace(test.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		Squeeze(text)
		tokens := scan(text)
		cached, cachedErr := parser.Parse(text, tokens)
		rule, err := grammar().ParseString("", text)
		if (err == nil) != (cachedErr == nil) {
			t.Fatalf("participle says %v, the cache %v", err, cachedErr)
		}
		if err == nil && !reflect.DeepEqual(cached, tokenIndex(tokens).statement(rule)) {
			t.Fatalf("the cache gives %s", show(text, tokens, cached))
		}
	})
}
