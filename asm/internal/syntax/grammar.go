package syntax

import (
	"fmt"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar of a statement. It names token kinds only, never their text, so
// one parse holds for every statement with the same kinds.
type (
	statementRule struct {
		Head       lexer.Token     `parser:"@(Name | String | Number | Register | Dollar)"`
		Label      bool            `parser:"( @Colon"`
		Assignment *assignmentRule `parser:"| @@"`
		Verbatim   bool            `parser:"| @Text"`
		Items      []itemRule      `parser:"| @@+ )?"`
	}

	assignmentRule struct {
		Lazy  bool        `parser:"( Assign | @Equal )"`
		Value operandRule `parser:"@@"`
	}

	// Operands may be empty, as in ".align 4,,8", or lack commas, as in
	// ".loc 1 12 0". Each instruction or directive decides what it accepts.
	itemRule struct {
		Comma   *commaRule   `parser:"  @@"`
		Operand *operandRule `parser:"| @@"`
	}

	commaRule struct {
		Token lexer.Token `parser:"@Comma"`
	}

	operandRule struct {
		Pos, EndPos lexer.Position

		Wrapper *wrapperRule `parser:"( ( @@"`
		Value   *valueRule   `parser:"  | @@ )?"`
		Suffix  *suffixRule  `parser:"  @@? )!"`
		Base    *valueRule   `parser:"( OpenParen @@ CloseParen )?"`
	}

	// %hi(x), or the type in ".type f,%function".
	wrapperRule struct {
		Name  lexer.Token     `parser:"Percent @Name"`
		Value *expressionRule `parser:"@@?"`
	}

	// An expression, or a computed register such as $(n+1).
	valueRule struct {
		Pos, EndPos lexer.Position

		Dollar bool           `parser:"@Dollar?"`
		Value  expressionRule `parser:"@@"`
	}

	// x@h, x@ppu+4, or the type in ".type f,@function".
	suffixRule struct {
		Name   lexer.Token     `parser:"At @Name"`
		Addend *expressionRule `parser:"( (?= Plus | Minus) @@ )?"`
	}
)

// grammar is built on first use, so commands that assemble nothing do not pay for it.
var grammar = sync.OnceValue(func() *participle.Parser[statementRule] {
	return participle.MustBuild[statementRule](participle.Lexer(definition{}), participle.UseLookahead(0))
})

// definition presents the Scanner to participle.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{"EOF": lexer.EOF}
	for kind, name := range kindNames {
		symbols[name] = lexer.TokenType(kind)
	}
	return symbols
}

// Lex reads one statement whose operands are expressions.
func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	s := Scanner{Text: string(text)}
	tokens, _ := s.Rest(nil, End)
	return &tokenStream{s.Text, tokens}, nil
}

// tokenStream replays tokens that have been scanned.
type tokenStream struct {
	text   string
	tokens []Token
}

func (s *tokenStream) Next() (lexer.Token, error) {
	token := s.tokens[0]
	pos := lexer.Position{Offset: int(token.Start)}
	if token.Kind == End || len(s.tokens) == 1 {
		return lexer.EOFToken(pos), nil
	}
	s.tokens = s.tokens[1:]
	return lexer.Token{Type: lexer.TokenType(token.Kind), Value: token.In(s.text), Pos: pos}, nil
}

// MaxNesting bounds the depth of brackets and signs in an expression.
const MaxNesting = 1000

// ranks holds GNU's precedence of the binary operators, which is not C's.
var ranks = [kindCount]int{
	OrOr:   1,
	AndAnd: 2,
	Equal:  3, NotEqual: 3, Less: 3, LessEqual: 3, Greater: 3, GreaterEqual: 3,
	Plus: 4, Minus: 4,
	Or: 5, And: 5, Xor: 5, Bang: 5,
	Star: 6, Slash: 6, Percent: 6, ShiftLeft: 6, ShiftRight: 6,
}

// expressionRule parses by precedence climbing. Its steps name tokens by offset.
type expressionRule struct{ steps Expr }

// grammarError is a complaint about the token at an offset.
type grammarError struct {
	offset   int
	expected string
	message  string // in place of expected
}

func (e *grammarError) Error() string { return e.expected + e.message }

func kindOf(token *lexer.Token) Kind {
	if token.EOF() {
		return End
	}
	return Kind(token.Type)
}

// Parse implements participle.Parseable.
func (e *expressionRule) Parse(tokens *lexer.PeekingLexer) error {
	switch kindOf(tokens.Peek()) {
	case Name, Number, Register, String, OpenParen, OpenBracket, Plus, Minus, Tilde, Bang, Xor:
		return e.binary(tokens, 1, 0)
	}
	return participle.NextMatch
}

// binary = unary { operator binary }
func (e *expressionRule) binary(tokens *lexer.PeekingLexer, lowest, depth int) error {
	err := e.unary(tokens, depth)
	for err == nil && ranks[kindOf(tokens.Peek())] >= lowest {
		operator := tokens.Next()
		err = e.binary(tokens, ranks[kindOf(operator)]+1, depth)
		e.add(operator, 2)
	}
	return err
}

// unary = Name | Number | Register | String | sign unary | "(" binary ")" | "[" binary "]"
func (e *expressionRule) unary(tokens *lexer.PeekingLexer, depth int) error {
	token := tokens.Next()
	if depth > MaxNesting {
		return &grammarError{offset: token.Pos.Offset, message: fmt.Sprintf("this expression is nested deeper than the limit of %d", MaxNesting)}
	}
	switch kind := kindOf(token); kind {
	case Name, Number, Register, String:
		e.add(token, 0)
		return nil
	case Plus, Minus, Tilde, Bang, Xor: // the scanner reads !! as Xor
		err := e.unary(tokens, depth+1)
		e.add(token, 1)
		return err
	case OpenParen, OpenBracket:
		if err := e.binary(tokens, 1, depth+1); err != nil {
			return err
		}
		closer, sign := CloseParen, "')'"
		if kind == OpenBracket {
			closer, sign = CloseBracket, "']'"
		}
		if next := tokens.Next(); kindOf(next) != closer {
			return &grammarError{offset: next.Pos.Offset, expected: sign}
		}
		return nil
	}
	return &grammarError{offset: token.Pos.Offset, expected: "a number or a symbol"}
}

func (e *expressionRule) add(token *lexer.Token, operands uint8) {
	e.steps = append(e.steps, Step{Token: int32(token.Pos.Offset), Kind: kindOf(token), Operands: operands})
}
