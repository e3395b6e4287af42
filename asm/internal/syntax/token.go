// Package syntax cuts assembly text into statements and parses them.
//
// What follows the first word of a statement depends on that word: an
// instruction takes expressions, a macro takes any text. So the [Scanner] gives
// the head first, and its caller chooses how to read the rest. The [Parser]
// then gives the structure of the tokens.
package syntax

// Kind is the kind of a token. The grammar looks at nothing else.
type Kind uint8

// The kinds of token.
const (
	End      Kind = iota // of a statement
	Name                 // a symbol, mnemonic or directive
	Number               // an integer, a character constant or a numeric label such as 1b
	Register             // a dollar sign and digits
	String
	Text     // the rest of a statement, uninterpreted
	HashLine // a line that starts with '#': a comment, or something from the C preprocessor
	Invalid

	Comma
	Colon
	Assign
	Dollar
	At
	OpenParen
	CloseParen
	OpenBracket
	CloseBracket

	Tilde
	Star
	Slash
	Percent
	ShiftLeft
	ShiftRight
	Or
	And
	Xor
	Bang
	Plus
	Minus
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	AndAnd
	OrOr

	kindCount
)

var kindNames = [kindCount]string{
	"End", "Name", "Number", "Register", "String", "Text", "HashLine", "Invalid",
	"Comma", "Colon", "Assign", "Dollar", "At", "OpenParen", "CloseParen", "OpenBracket", "CloseBracket",
	"Tilde", "Star", "Slash", "Percent", "ShiftLeft", "ShiftRight", "Or", "And", "Xor", "Bang", "Plus", "Minus",
	"Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual", "AndAnd", "OrOr",
}

// A Span is a range of bytes in a text.
type Span struct{ Start, End int32 }

// In returns the bytes of text that the span covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// A Token is a word or sign of a statement.
type Token struct {
	Span
	Kind Kind
}

var punctuation = [256]Kind{
	',': Comma, ':': Colon, '=': Assign, '@': At, '(': OpenParen, ')': CloseParen, '[': OpenBracket, ']': CloseBracket,
	'~': Tilde, '*': Star, '/': Slash, '%': Percent, '|': Or, '&': And, '^': Xor, '!': Bang, '+': Plus, '-': Minus,
	'<': Less, '>': Greater,
}

// pair returns the operator that two signs form, or End.
func pair(first Kind, second byte) Kind {
	switch {
	case first == Less && second == '<':
		return ShiftLeft
	case first == Greater && second == '>':
		return ShiftRight
	case first == Less && second == '>', first == Bang && second == '=':
		return NotEqual
	case first == Less && second == '=':
		return LessEqual
	case first == Greater && second == '=':
		return GreaterEqual
	case first == Assign && second == '=':
		return Equal
	case first == And && second == '&':
		return AndAnd
	case first == Or && second == '|':
		return OrOr
	case first == Bang && second == '!':
		return Xor
	}
	return End
}

// Classes of byte.
const (
	wordClass  = 1 << iota // an ASCII letter or digit, '_', '.' or '$'
	blankClass             // white space within a line
	stopClass              // may end a statement, or hide something that would
)

var classes = func() (classes [256]uint8) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$" {
		classes[c] = wordClass
	}
	for _, c := range " \t\r\f\v" {
		classes[c] = blankClass
	}
	for _, c := range "\n;#/\"'" {
		classes[c] = stopClass
	}
	return classes
}()

// IsNameByte reports whether c may appear in a symbol's name.
func IsNameByte(c byte) bool { return classes[c] == wordClass || c >= 0x80 }

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// NameLength returns the length of the name that text starts with, or 0.
func NameLength(text string) int {
	if text == "" || IsDigit(text[0]) {
		return 0
	}
	n := 0
	for n < len(text) && IsNameByte(text[n]) {
		n++
	}
	return n
}
