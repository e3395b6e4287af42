package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CharacterLength returns the length of the character constant that text
// starts with: 'a, 'a' or '\n. It is 1 if the line ends after the quote.
func CharacterLength(text string) int {
	n := 2
	if len(text) > 1 && text[1] == '\\' {
		n++
	}
	if n > len(text) || text[n-1] == '\n' {
		return 1
	}
	if text[1] == '\\' && n > 2 {
		// '\101' and '\x41' are whole only with their closing quote.
		if _, size := escape(text[2:]); strings.HasPrefix(text[2+size:], "'") {
			n = 2 + size
		}
	}
	if n < len(text) && text[n] == '\'' {
		n++
	}
	return n
}

// Character returns the value of a character constant.
func Character(constant string) byte {
	if constant[1] != '\\' {
		return constant[1]
	}
	c, _ := escape(constant[2:])
	return c
}

// Unquote returns the bytes that a String token stands for.
func Unquote(quoted string) string {
	text := quoted[1 : len(quoted)-1]
	if !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] != '\\' || i+1 == len(text):
			out = append(out, text[i])
		case text[i+1] == '\n':
			i++
		default:
			c, size := escape(text[i+1:])
			out = append(out, c)
			i += size
		}
	}
	return string(out)
}

// escape decodes what follows a backslash. An unknown escape is the letter itself.
func escape(text string) (c byte, size int) {
	switch first := text[0]; {
	case IsDigit(first):
		for ; size < min(3, len(text)) && IsDigit(text[size]); size++ {
			c = c*8 + text[size] - '0'
		}
		return c, size
	case first == 'x' || first == 'X':
		for size = 1; size < len(text) && DigitValue(text[size]) < 16; size++ {
			c = c*16 + DigitValue(text[size])
		}
		return c, size
	}
	if i := strings.IndexByte("bfnrtv", text[0]); i >= 0 {
		return "\b\f\n\r\t\v"[i], 1
	}
	return text[0], 1
}

// DigitValue returns the value of a hexadecimal digit, or 255.
func DigitValue(c byte) byte {
	switch {
	case IsDigit(c):
		return c - '0'
	case (c|0x20)-'a' < 6:
		return (c | 0x20) - 'a' + 10
	}
	return 255
}

// Squeeze normalises the text of a statement as GNU as does before it splits a
// macro's arguments: comments go, character constants become numbers, and white
// space survives, as one blank, only between words and around strings. That is
// why "1 + 2" is one argument and "1 2" is two.
func Squeeze(text string) string {
	if !strings.ContainsAny(text, " \t\r\f\v/'") {
		return text
	}
	out := make([]byte, 0, len(text))
	s := Scanner{Text: text}
	for {
		before := s.Pos
		s.skipBlanks()
		start := s.Pos
		if start == len(text) {
			return string(out)
		}
		c := text[start]
		if start > before && len(out) > 0 {
			last := out[len(out)-1]
			if last == '"' && c != ',' || IsNameByte(last) && (IsNameByte(c) || c == '\\' || c == '\'') || c == '"' && last != ',' && last != '=' {
				out = append(out, ' ')
			}
		}
		switch {
		case c == '"':
			s.skipString()
			out = append(out, text[start:s.Pos]...)
		case c == '\'' && CharacterLength(text[start:]) > 1:
			s.Pos += CharacterLength(text[start:])
			out = strconv.AppendInt(out, int64(Character(text[start:s.Pos])), 10)
		default:
			s.Pos++
			out = append(out, c)
		}
	}
}

// wideCharacter looks at the non-ASCII character that text starts with. Symbols
// may hold any but those that word processors put in place of ASCII, for which
// it returns an explanation. Bytes that are not UTF-8 are read as Windows-1252.
func wideCharacter(text string) (size int, lookalike string) {
	r, size := utf8.DecodeRuneInString(text)
	if size == 1 {
		r = rune(text[0])
	}
	switch {
	case r == 0xa0 || r == 0x202f || r == 0x2007:
		return size, "a non-breaking space is not white space here: replace it with an ordinary space"
	case r == 0x201c || r == 0x201d || r == 0x201e || r == 0xab || r == 0xbb || r == 0x93 || r == 0x94:
		return size, `a typographic quote does not delimit a string: replace it with "`
	case r == 0x2018 || r == 0x2019 || r == 0xb4 || r == 0x91 || r == 0x92:
		return size, "a typographic quote does not start a character constant: replace it with '"
	case r >= 0x2010 && r <= 0x2015 || r == 0x2212 || r == 0x96 || r == 0x97:
		return size, "a typographic dash is not a minus sign: replace it with -"
	case r >= 0xff01 && r <= 0xff5e:
		return size, fmt.Sprintf("a full-width %c is not ASCII: replace it with %c", r, r-0xff01+'!')
	case size > 1 && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)):
		return size, fmt.Sprintf("the invisible character %U is not white space here: delete it or use an ordinary space", r)
	}
	return size, ""
}

// ExplainInvalid says what is wrong with the text of an Invalid token.
func ExplainInvalid(text string) string {
	switch c := text[0]; {
	case c == '"':
		return "this string has no closing quote on its line"
	case c == '\'':
		return "expected a character after '"
	case c == '\\':
		return `unexpected \: it names a parameter only inside a macro or .irp that has that parameter`
	case c == '?':
		return "unexpected ?: expressions have no conditional operator; use .if"
	case c >= 0x80:
		_, lookalike := wideCharacter(text)
		return lookalike
	case c < ' ' || c == 0x7f:
		return fmt.Sprintf("unexpected control character %#02x", c)
	}
	return "unexpected character " + text
}

// FindLookalike returns the first typographic character in a statement's
// text that lies outside strings and comments.
func FindLookalike(text string, span Span) (Token, bool) {
	s := Scanner{Text: text[:span.End], Pos: int(span.Start)}
	for token := s.Next(); token.Kind != End; token = s.Next() {
		if token.Kind == Invalid && text[token.Start] >= 0x80 {
			return token, true
		}
	}
	return Token{}, false
}
