package syntax

import (
	"errors"
	"fmt"
	"sort"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Form is the kind of a statement.
type Form uint8

// The forms of statement.
const (
	Operation      Form = iota // an instruction, directive or macro call
	Label                      // x:
	Assignment                 // x = 1
	LazyAssignment             // x == 1
)

// A Statement is the structure of a run of tokens, to which it refers by
// index. Token 0 is the head. Statements are shared, so they must not be changed.
type Statement struct {
	Form     Form
	Operands []Operand
}

// An Operand is [%Wrapper] [$] Value [@Suffix [Addend]] [(Base)].
type Operand struct {
	First, Last int32 // its tokens; those of an Empty operand are the one that follows
	Wrapper     int32 // 0 if absent
	Suffix      int32 // 0 if absent
	Value       Expr
	Addend      Expr
	Base        *Operand
	Dollar      bool
	Empty       bool
	NoComma     bool // no comma separates it from the operand before
}

// Plain reports whether the operand is an expression and nothing more.
func (o *Operand) Plain() bool {
	return o.Value != nil && o.Wrapper == 0 && o.Suffix == 0 && o.Base == nil && !o.Dollar
}

// An Expr is an expression in postfix order.
type Expr []Step

// A Step pushes the value of a token, or applies an operator.
type Step struct {
	Token    int32
	Kind     Kind
	Operands uint8 // 0 for a value
}

// An Error is a statement that does not parse.
type Error struct {
	Span    Span
	Message string
}

func (e *Error) Error() string { return e.Message }

// cachedTokens bounds the cache, in tokens of the statements that it holds.
const cachedTokens = 2 * MaxTokens

// A Parser parses statements. Participle takes tens of microseconds for each,
// but a program has few distinct sequences of token kinds, so the Parser
// remembers the result for every sequence. The zero value is ready for use.
type Parser struct {
	Misses int // how often participle has run

	shapes map[string]*Statement
	held   int
	key    []byte
}

// Parse returns the structure of the tokens of one statement, End included.
func (p *Parser) Parse(text string, tokens []Token) (*Statement, *Error) {
	if last := tokens[len(tokens)-1]; last.Kind != End {
		return nil, &Error{last.Span, fmt.Sprintf("this statement is longer than the limit of %d tokens", MaxTokens)}
	}
	key := p.key[:0]
	for i := range tokens {
		key = append(key, byte(tokens[i].Kind))
	}
	p.key = key
	if statement := p.shapes[string(key)]; statement != nil {
		return statement, nil
	}
	p.Misses++
	statement, err := parse(text, tokens)
	if err != nil {
		return nil, err
	}
	if p.held += len(key); p.shapes == nil || p.held > cachedTokens {
		p.shapes, p.held = map[string]*Statement{}, len(key)
	}
	p.shapes[string(key)] = statement
	return statement, nil
}

func parse(text string, tokens tokenIndex) (*Statement, *Error) {
	for _, token := range tokens {
		if token.Kind == Invalid {
			return nil, &Error{token.Span, ExplainInvalid(token.In(text))}
		}
	}
	stream, _ := lexer.Upgrade(&tokenStream{text, tokens}) // the stream never fails
	rule, err := grammar().ParseFromLexer(stream)
	if err != nil {
		return nil, tokens.explain(text, err)
	}
	return tokens.statement(rule), nil
}

// tokenIndex turns participle's tree, which holds offsets, into a Statement.
type tokenIndex []Token

func (t tokenIndex) at(offset int) int32 {
	return int32(sort.Search(len(t)-1, func(i int) bool { return int(t[i].Start) >= offset }))
}

func (t tokenIndex) statement(rule *statementRule) *Statement {
	if rule.Label {
		return &Statement{Form: Label}
	}
	if rule.Assignment != nil {
		statement := &Statement{Form: Assignment, Operands: []Operand{t.operand(&rule.Assignment.Value)}}
		if rule.Assignment.Lazy {
			statement.Form = LazyAssignment
		}
		return statement
	}
	var operands []Operand
	awaited := true // at the start, or after a comma
	for _, item := range rule.Items {
		if item.Operand != nil {
			operand := t.operand(item.Operand)
			operand.NoComma = !awaited
			operands = append(operands, operand)
		} else if awaited {
			comma := t.at(item.Comma.Token.Pos.Offset)
			operands = append(operands, Operand{First: comma, Last: comma, Empty: true})
		}
		awaited = item.Operand == nil
	}
	if end := int32(len(t) - 1); awaited && len(operands) > 0 {
		operands = append(operands, Operand{First: end, Last: end, Empty: true})
	}
	return &Statement{Operands: operands}
}

func (t tokenIndex) operand(rule *operandRule) Operand {
	var operand Operand
	if rule.Value != nil {
		operand = t.value(rule.Value)
	}
	operand.First, operand.Last = t.at(rule.Pos.Offset), t.at(rule.EndPos.Offset)-1
	if rule.Wrapper != nil {
		operand.Wrapper, operand.Value = t.at(rule.Wrapper.Name.Pos.Offset), t.expression(rule.Wrapper.Value)
	}
	if rule.Suffix != nil {
		operand.Suffix, operand.Addend = t.at(rule.Suffix.Name.Pos.Offset), t.expression(rule.Suffix.Addend)
	}
	if rule.Base != nil {
		base := t.value(rule.Base)
		operand.Base = &base
	}
	return operand
}

func (t tokenIndex) value(rule *valueRule) Operand {
	return Operand{
		First: t.at(rule.Pos.Offset), Last: t.at(rule.EndPos.Offset) - 1,
		Dollar: rule.Dollar, Value: t.expression(&rule.Value),
	}
}

func (t tokenIndex) expression(rule *expressionRule) Expr {
	if rule == nil {
		return nil
	}
	for i := range rule.steps {
		rule.steps[i].Token = t.at(int(rule.steps[i].Token))
	}
	return rule.steps
}

// explain puts participle's error in the terms of an assembly programmer.
func (t tokenIndex) explain(text string, err error) *Error {
	complaint := &grammarError{offset: int(t[0].Start)}
	var located participle.Error
	if !errors.As(err, &complaint) && errors.As(err, &located) {
		complaint.offset = located.Position().Offset
	}
	i := t.at(complaint.offset)
	token := t[i]
	found := "'" + token.In(text) + "'"
	if token.Kind == End && token.Start == token.End {
		found = "the end of the statement"
	}
	switch {
	case complaint.message != "":
		return &Error{token.Span, complaint.message}
	case i == 0:
		return &Error{token.Span, "expected a label, an instruction or a directive, found " + found}
	case token.Kind == Assign:
		return &Error{token.Span, "unexpected '=': write == to compare"}
	case complaint.expected != "":
		return &Error{token.Span, "expected " + complaint.expected + ", found " + found}
	case t[i-1].Kind == At || t[i-1].Kind == Percent:
		return &Error{token.Span, "expected a name after '" + t[i-1].In(text) + "', found " + found}
	case t[i-1].Kind == Dollar || t[i-1].Kind == OpenParen:
		return &Error{token.Span, "expected a register, found " + found}
	case t[i-1].Kind == Assign || t[i-1].Kind == Equal:
		return &Error{token.Span, "expected a value, found " + found}
	case token.Kind == End || token.Kind == Comma:
		return &Error{token.Span, "expected ')', found " + found}
	}
	return &Error{token.Span, "unexpected " + found}
}
