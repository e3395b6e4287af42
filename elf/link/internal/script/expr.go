package script

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// An Expr is an expression, with C's operators and their precedence.
type Expr struct {
	Pos    lexer.Position
	Kind   ExprKind
	Text   string // the symbol, operator or function; a number as it was written
	Number uint64
	Name   string // the section, region or other name that a function asks about
	Args   []*Expr
}

// ExprKind tells the forms of an Expr apart.
type ExprKind uint8

// The kinds of expression.
const (
	Number ExprKind = iota
	Symbol
	Unary
	Binary
	Conditional
	Call
)

// binaryOperators has each operator before those that are a prefix of it.
var binaryOperators = []struct {
	text string
	rank int
}{
	{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8}, {"<=", 7}, {">=", 7},
	{"|", 3}, {"^", 4}, {"&", 5}, {"<", 7}, {">", 7}, {"+", 9}, {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10},
}

// signature says what a built-in function takes: perhaps a name, then expressions.
type signature struct {
	named    bool
	min, max int
}

var functions = map[string]signature{
	"ABSOLUTE": {false, 1, 1}, "ALIGN": {false, 1, 2}, "BLOCK": {false, 1, 1}, "NEXT": {false, 1, 1}, "LOG2CEIL": {false, 1, 1},
	"MAX": {false, 2, 2}, "MIN": {false, 2, 2}, "SEGMENT_START": {true, 1, 1},
	"DATA_SEGMENT_ALIGN": {false, 2, 2}, "DATA_SEGMENT_END": {false, 1, 1}, "DATA_SEGMENT_RELRO_END": {false, 2, 2},
	"ADDR": {named: true}, "ALIGNOF": {named: true}, "LOADADDR": {named: true}, "SIZEOF": {named: true},
	"CONSTANT": {named: true}, "DEFINED": {named: true}, "LENGTH": {named: true}, "ORIGIN": {named: true},
}

// maxTerms bounds a chain such as 1+1+1..., whose tree is as deep as it is long.
const maxTerms = 100 * maxNesting

type exprParser struct {
	lex   *lexer.PeekingLexer
	depth int
	terms int
}

// Parse implements [participle.Parseable].
func (e *Expr) Parse(lex *lexer.PeekingLexer) error {
	if t := lex.Peek(); t.EOF() || t.Type == punctToken && !strings.Contains("(-+~!", t.Value) || startsSectionType(lex) {
		return participle.NextMatch
	}
	p := exprParser{lex: lex}
	parsed, err := p.conditional()
	if err == nil {
		*e = *parsed
	}
	return err
}

// startsSectionType looks for "(NOLOAD)" and its kin, which stand where an address may.
func startsSectionType(lex *lexer.PeekingLexer) bool {
	defer lex.LoadCheckpoint(lex.MakeCheckpoint())
	if lex.Next().Value != "(" {
		return false
	}
	switch lex.Next().Value {
	case "NOLOAD", "DSECT", "COPY", "INFO", "OVERLAY", "READONLY", ")":
		return true
	default:
		return false
	}
}

func (p *exprParser) unexpected(wanted string) error {
	t := p.lex.Peek()
	if t.EOF() {
		return participle.Errorf(t.Pos, "the script ends where %s should follow", wanted)
	}
	return participle.Errorf(t.Pos, "expected %s, not %q", wanted, t.Value)
}

func (p *exprParser) expect(punctuation string) error {
	if !accept(p.lex, punctuation) {
		return p.unexpected(strconv.Quote(punctuation))
	}
	return nil
}

// conditional = binary [ "?" conditional ":" conditional ]
func (p *exprParser) conditional() (*Expr, error) {
	condition, err := p.binary(1)
	if err != nil || !accept(p.lex, "?") {
		return condition, err
	}
	p.depth++
	defer func() { p.depth-- }()
	then, err := p.conditional()
	if err != nil {
		return nil, err
	}
	if err := p.expect(":"); err != nil {
		return nil, err
	}
	otherwise, err := p.conditional()
	return &Expr{Pos: condition.Pos, Kind: Conditional, Args: []*Expr{condition, then, otherwise}}, err
}

// binary = unary { operator binary }, taking operators of at least that rank.
func (p *exprParser) binary(rank int) (*Expr, error) {
	left, err := p.unary()
	for err == nil {
		before, pos := p.lex.MakeCheckpoint(), p.lex.Peek().Pos
		op, opRank := p.operator()
		if opRank < rank {
			p.lex.LoadCheckpoint(before)
			return left, nil
		}
		var right *Expr
		right, err = p.binary(opRank + 1)
		left = &Expr{Pos: pos, Kind: Binary, Text: op, Args: []*Expr{left, right}}
	}
	return nil, err
}

func (p *exprParser) operator() (text string, rank int) {
	// "} = 0 /DISCARD/ : {" is a fill value and then a section, not a division.
	start := p.lex.MakeCheckpoint()
	isDiscard := p.lex.Next().Value == "/" && p.lex.Next().Value == "DISCARD"
	p.lex.LoadCheckpoint(start)
	for _, op := range binaryOperators {
		if !isDiscard && accept(p.lex, op.text) {
			return op.text, op.rank
		}
	}
	return "", 0
}

// unary = ( "-" | "+" | "~" | "!" ) unary | "(" conditional ")" | term
func (p *exprParser) unary() (*Expr, error) {
	t := p.lex.Peek()
	p.depth++
	defer func() { p.depth-- }()
	if p.terms++; p.depth > maxNesting || p.terms > maxTerms {
		return nil, participle.Errorf(t.Pos, "the expression passes the limit of %d levels or %d terms", maxNesting, maxTerms)
	}
	switch {
	case t.Type == punctToken && strings.Contains("-+~!", t.Value):
		p.lex.Next()
		operand, err := p.unary()
		return &Expr{Pos: t.Pos, Kind: Unary, Text: t.Value, Args: []*Expr{operand}}, err
	case accept(p.lex, "("):
		inner, err := p.conditional()
		if err != nil {
			return nil, err
		}
		return inner, p.expect(")")
	default:
		return p.term()
	}
}

// term = number | symbol | function "(" arguments ")"
func (p *exprParser) term() (*Expr, error) {
	t := p.lex.Peek()
	if t.Type != wordToken && t.Type != stringToken {
		return nil, p.unexpected("a number, a symbol or a function")
	}
	p.lex.Next()
	e := &Expr{Pos: t.Pos, Kind: Symbol, Text: strings.Trim(t.Value, `"`)}
	if sig, ok := functions[t.Value]; ok && accept(p.lex, "(") {
		e.Kind = Call
		return e, p.arguments(e, sig)
	}
	if t.Value == "SIZEOF_HEADERS" || t.Value == "sizeof_headers" {
		e.Kind, e.Text = Call, "SIZEOF_HEADERS"
	}
	if c := t.Value[0]; c >= '0' && c <= '9' {
		var ok bool
		if e.Number, ok = parseNumber(t.Value); !ok {
			return nil, participle.Errorf(t.Pos, "%q is not a number", t.Value)
		}
		e.Kind = Number
	}
	return e, nil
}

func (p *exprParser) arguments(call *Expr, sig signature) (err error) {
	if sig.named {
		if call.Name, err = parseName(p.lex, namePunctuation); err != nil {
			return p.unexpected("a name")
		}
	}
	for len(call.Args) < sig.max {
		if (sig.named || len(call.Args) > 0) && !accept(p.lex, ",") {
			if len(call.Args) < sig.min {
				return p.unexpected(`","`)
			}
			break
		}
		arg, err := p.conditional()
		if err != nil {
			return err
		}
		call.Args = append(call.Args, arg)
	}
	return p.expect(")")
}

// parseNumber reads C's forms, the suffixes K and M, and a base as a suffix: h, o, b or d.
func parseNumber(text string) (uint64, bool) {
	text = strings.ToLower(text)
	last, head := text[len(text)-1], text[:len(text)-1]
	if shift := 10 * (1 + strings.IndexByte("km", last)); shift > 0 {
		n, err := strconv.ParseUint(head, 0, 64)
		return n << shift, err == nil
	}
	if i := strings.IndexByte("hobd", last); i >= 0 && !strings.HasPrefix(text, "0x") {
		n, err := strconv.ParseUint(head, []int{16, 8, 2, 10}[i], 64)
		return n, err == nil
	}
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		// A fill pattern may have any length; as a number only its end counts.
		n, err := strconv.ParseUint(digits[max(len(digits)-16, 0):], 16, 64)
		return n, err == nil
	}
	n, err := strconv.ParseUint(text, 0, 64)
	return n, err == nil
}

// HexBytes returns the bytes of a plain hexadecimal number, which as a fill
// pattern is as long as it is written, or nil for any other expression.
func (e *Expr) HexBytes() []byte {
	digits, ok := strings.CutPrefix(strings.ToLower(e.Text), "0x")
	if e.Kind != Number || !ok {
		return nil
	}
	pattern, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
	if err != nil {
		return nil
	}
	return pattern
}

// Symbols calls visit for each symbol whose value the expression may use.
func (e *Expr) Symbols(visit func(name string)) {
	if e == nil {
		return
	}
	if e.Kind == Symbol && e.Text != "." {
		visit(e.Text)
	}
	for _, arg := range e.Args {
		arg.Symbols(visit)
	}
}
