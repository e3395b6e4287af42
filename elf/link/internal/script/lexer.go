package script

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// What counts as one word in a script depends on where it stands: "a-b*" is a
// file pattern in one place and arithmetic in another. So the lexer cuts as
// finely as any place needs, and Name and Expr join tokens that touch.
const (
	wordToken lexer.TokenType = -2 - iota
	stringToken
	punctToken
)

const (
	maxNesting = 1000
	maxTokens  = 1 << 20
)

// A Loader returns the path and text of the file that INCLUDE names.
type Loader func(name string) (path string, text []byte, err error)

// scanner turns a script and the files that it includes into tokens.
type scanner struct {
	load     Loader
	tokens   []lexer.Token
	depth    int // of brackets and included files
	included int // bytes
}

// Next hands the scanned tokens to participle; the last one is the end of the file.
func (s *scanner) Next() (lexer.Token, error) {
	t := s.tokens[0]
	if len(s.tokens) > 1 {
		s.tokens = s.tokens[1:]
	}
	return t, nil
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '.' || c == '$' || c >= utf8.RuneSelf
}

// scan appends the tokens of one file and returns the position of its end.
func (s *scanner) scan(name string, text []byte) (lexer.Position, error) {
	pos := lexer.Position{Filename: name, Line: 1, Column: 1}
	for source := string(text); pos.Offset < len(source); {
		kind, size, err := nextToken(text, pos)
		if err != nil {
			return pos, err
		}
		value := source[pos.Offset : pos.Offset+size]
		if kind != 0 {
			if err := s.add(lexer.Token{Type: kind, Value: value, Pos: pos}); err != nil {
				return pos, err
			}
		}
		pos.Advance(value)
	}
	return pos, nil
}

// nextToken measures the token at pos. Blanks and comments have kind 0.
func nextToken(text []byte, pos lexer.Position) (kind lexer.TokenType, size int, err error) {
	rest := text[pos.Offset:]
	switch c := rest[0]; {
	case strings.IndexByte(" \t\r\n\f\v", c) >= 0:
		return 0, 1, nil
	case c == '#':
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return 0, len(line), nil
	case startsComment(text, pos.Offset):
		body, _, closed := bytes.Cut(rest[2:], []byte("*/"))
		if !closed {
			return 0, 0, participle.Errorf(pos, "this comment has no closing */")
		}
		return 0, len(body) + 4, nil
	case bytes.HasPrefix(rest, []byte("// ")):
		return 0, 0, participle.Errorf(pos, "a linker script has no // comments; write /* */")
	case c == '"':
		body, _, closed := bytes.Cut(rest[1:], []byte(`"`))
		if !closed {
			return 0, 0, participle.Errorf(pos, "this string has no closing quote")
		}
		return stringToken, len(body) + 2, nil
	case isWordByte(c):
		for size < len(rest) && isWordByte(rest[size]) {
			size++
		}
		return wordToken, size, checkWord(string(rest[:size]), pos)
	case c < ' ' || c == 0x7f:
		return 0, 0, participle.Errorf(pos, "byte %#02x is not text", c)
	default:
		return punctToken, 1, nil
	}
}

// startsComment tells "/* note */" from the middle of the pattern "lib/*.o".
func startsComment(text []byte, at int) bool {
	if !bytes.HasPrefix(text[at:], []byte("/*")) {
		return false
	}
	inName := at > 0 && (isWordByte(text[at-1]) || text[at-1] == '*')
	return !inName || at+2 == len(text) || text[at+2] <= ' ' || text[at+2] == '*'
}

// checkWord catches what word processors put in place of quotes and spaces.
func checkWord(word string, pos lexer.Position) error {
	at := strings.IndexAny(word, "\u00a0“”‘’")
	if at < 0 {
		return nil
	}
	pos.Advance(word[:at])
	if strings.HasPrefix(word[at:], "\u00a0") {
		return participle.Errorf(pos, "a non-breaking space (U+00A0); type an ordinary space")
	}
	return participle.Errorf(pos, `a typographic quote; type the plain "`)
}

func (s *scanner) add(t lexer.Token) error {
	switch t.Value {
	case "(", "{":
		s.depth++
	case ")", "}":
		s.depth = max(s.depth-1, 0)
	}
	switch {
	case s.depth > maxNesting:
		return participle.Errorf(t.Pos, "brackets nest deeper than the limit of %d", maxNesting)
	case len(s.tokens) >= maxTokens:
		return participle.Errorf(t.Pos, "the script is longer than the limit of %d tokens", maxTokens)
	}
	s.tokens = append(s.tokens, t)
	return nil
}

// maxIncluded bounds the bytes that INCLUDE reads, which doubling could make endless.
const maxIncluded = 16 << 20

// expandIncludes replaces each "INCLUDE file" among the tokens from start on by that file's tokens.
func (s *scanner) expandIncludes(start, depth int) error {
	pending := append([]lexer.Token(nil), s.tokens[start:]...)
	s.tokens = s.tokens[:start]
	for len(pending) > 0 {
		t := pending[0]
		if pending = pending[1:]; t.Value != "INCLUDE" {
			s.tokens = append(s.tokens, t)
			continue
		}
		name, used := joinName(func(i int) lexer.Token {
			if i < len(pending) {
				return pending[i]
			}
			return lexer.EOFToken(t.Pos)
		}, pathPunctuation)
		pending = pending[used:]
		if err := s.include(name, t.Pos, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) include(name string, pos lexer.Position, depth int) error {
	switch {
	case name == "":
		return participle.Errorf(pos, "INCLUDE needs the name of a file")
	case depth > maxNesting:
		return participle.Errorf(pos, "INCLUDE nests deeper than the limit of %d", maxNesting)
	}
	path, text, err := s.load(name)
	if err != nil {
		return participle.Errorf(pos, "%v", err)
	}
	if s.included += max(len(text), 1<<10); s.included > maxIncluded {
		return participle.Errorf(pos, "included scripts pass the limit of %d MiB", maxIncluded>>20)
	}
	start := len(s.tokens)
	if _, err := s.scan(path, text); err != nil {
		return err
	}
	return s.expandIncludes(start, depth)
}
