package hostcall

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spukit/spukit/emu/internal/guestfs"
)

const eof = -1

// A source is what scanf reads. C lets it put back only one byte.
type source interface {
	getc() int
	ungetc(c int)
}

// textSource is the source of sscanf.
type textSource struct {
	text string
	next int
}

func (t *textSource) getc() int {
	if t.next == len(t.text) {
		return eof
	}
	t.next++
	return int(t.text[t.next-1])
}

func (t *textSource) ungetc(int) { t.next-- }

// An outcome is how one directive of scanf ended.
type outcome int

const (
	matched outcome = iota
	mismatched
	inputEnded
)

type scanner struct {
	formatReader
	ls       localStore
	in       source
	consumed int
	room     int // bytes that the current field may still take
	assigned int
	errno    guestfs.Errno
}

// scanf reads as glibc does in the C locale. It returns how many values it
// stored, or eof if the input ended before the first.
func scanf(in source, format string, args vaList) (int, guestfs.Errno) {
	s := scanner{formatReader: formatReader{rest: format, args: args}, ls: args.ls, in: in}
	end := matched
	for s.rest != "" && end == matched && s.errno != guestfs.EFAULT {
		s.room = math.MaxInt32
		switch c := s.next(); {
		case isSpace(int(c)):
			s.skipSpace()
		case c == '%':
			end = s.convert()
		default:
			end = s.literal(c)
		}
	}
	if end == inputEnded && s.assigned == 0 {
		return eof, s.errno
	}
	return s.assigned, s.errno
}

func isSpace(c int) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// take consumes the next byte of the field if accept allows it, and otherwise returns eof.
func (s *scanner) take(accept func(c int) bool) int {
	if s.room == 0 {
		return eof
	}
	c := s.in.getc()
	if c == eof {
		return eof
	}
	if !accept(c) {
		s.in.ungetc(c)
		return eof
	}
	s.room--
	s.consumed++
	return c
}

func (s *scanner) takeAll(accept func(c int) bool) (text []byte) {
	for c := s.take(accept); c != eof; c = s.take(accept) {
		text = append(text, byte(c))
	}
	return text
}

// takeLetters consumes as much of word as the input holds, in either case, and reports whether that was all.
func (s *scanner) takeLetters(word string) bool {
	for _, letter := range word {
		if s.take(func(c int) bool { return c == int(letter) || 'A' <= c && c <= 'Z' && c|0x20 == int(letter) }) == eof {
			return false
		}
	}
	return true
}

func (s *scanner) takeDigits(base int) string {
	return string(s.takeAll(func(c int) bool { return digitValue(c) < base }))
}

func (s *scanner) takeSign() (negative bool) {
	return s.take(func(c int) bool { return c == '+' || c == '-' }) == '-'
}

func (s *scanner) skipSpace() {
	for s.take(isSpace) != eof {
		s.room++ // blanks are no part of a field
	}
}

func (s *scanner) atEnd() bool {
	c := s.in.getc()
	if c != eof {
		s.in.ungetc(c)
	}
	return c == eof
}

func (s *scanner) literal(want byte) outcome {
	if s.atEnd() {
		return inputEnded
	}
	if s.take(func(c int) bool { return c == int(want) }) == eof {
		return mismatched
	}
	return matched
}

func (s *scanner) convert() outcome {
	position := s.position()
	discard := s.skip("*")
	width := s.number()
	size := s.length()
	verb := s.next()
	if verb == 'n' {
		if !discard {
			s.store(position, integerBytes(uint64(s.consumed), size.size))
		}
		return matched
	}
	if verb != 'c' && verb != '[' {
		s.skipSpace()
	}
	if verb == '%' {
		return s.literal('%')
	}
	if s.atEnd() {
		return inputEnded
	}
	if width == 0 && verb == 'c' {
		width = 1
	}
	if s.room = maxOutput; width > 0 {
		s.room = min(width, maxOutput)
	}
	value := s.field(verb, size)
	if value == nil {
		return mismatched
	}
	if !discard && s.store(position, value) {
		s.assigned++
	}
	return matched
}

func (s *scanner) store(position int, value []byte) bool {
	errno := s.ls.put(uint32(s.argument(position)>>32), value)
	if errno != 0 {
		s.errno = errno
	}
	return errno == 0
}

// field reads one value and returns the bytes to store, or nil if the input does not match.
func (s *scanner) field(verb byte, size length) []byte {
	switch verb {
	case 'd':
		return s.integer(10, true, size.size)
	case 'i':
		return s.integer(0, true, size.size)
	case 'u':
		return s.integer(10, false, size.size)
	case 'o':
		return s.integer(8, false, size.size)
	case 'x', 'X':
		return s.integer(16, false, size.size)
	case 'p':
		if s.takeLetters("(nil)") {
			return make([]byte, 4)
		}
		return s.integer(16, false, 4)
	case 'a', 'A', 'e', 'E', 'f', 'F', 'g', 'G':
		return s.float(size.long)
	case 'c':
		return widen(s.takeAll(func(int) bool { return true }), size.long)
	case 's':
		return s.text(func(c int) bool { return !isSpace(c) }, size.long)
	case '[':
		return s.text(s.scanset(), size.long)
	}
	return nil
}

func (s *scanner) text(accept func(c int) bool, wide bool) []byte {
	text := s.takeAll(accept)
	if text == nil {
		return nil
	}
	return widen(append(text, 0), wide)
}

func widen(text []byte, wide bool) (stored []byte) {
	if !wide {
		return text
	}
	for _, c := range text {
		stored = append(stored, 0, 0, 0, c)
	}
	return stored
}

// scanset takes what follows "%[". A set that is never closed matches nothing.
func (s *scanner) scanset() func(c int) bool {
	var members [256]bool
	negated := s.skip("^")
	end := strings.IndexByte(s.rest[min(1, len(s.rest)):], ']') + 1 // a leading ] is a member
	if end == 0 {
		return func(int) bool { return false }
	}
	set := s.rest[:end]
	s.rest = s.rest[end+1:]
	for i := range len(set) {
		low, high := set[i], set[i]
		if low == '-' && 0 < i && i < len(set)-1 && set[i-1] <= set[i+1] {
			low, high = set[i-1], set[i+1]
		}
		for c := int(low); c <= int(high); c++ {
			members[c] = true
		}
	}
	return func(c int) bool { return members[c] != negated }
}

// integer converts as strtoll or strtoull does, and keeps the low bytes.
func (s *scanner) integer(base int, signed bool, size int) []byte {
	negative := s.takeSign()
	zero := s.takeLetters("0")
	switch {
	case zero && (base == 0 || base == 16) && s.takeLetters("x"):
		base = 16
	case zero && base == 0:
		base = 8
	case base == 0:
		base = 10
	}
	digits := s.takeDigits(base)
	if digits == "" && !zero {
		return nil
	}
	value, err := strconv.ParseUint("0"+digits, base, 64)
	limit := uint64(math.MaxUint64)
	if signed {
		limit = math.MaxInt64
		if negative {
			limit++
		}
	}
	switch {
	case err != nil || value > limit:
		value, s.errno = limit, guestfs.ERANGE
	case negative:
		value = -value
	}
	return integerBytes(value, size)
}

func (s *scanner) float(double bool) []byte {
	size, infinity, nan := 4, uint64(0x7f800000), uint64(0x7fc00000)
	if double {
		size, infinity, nan = 8, 0x7ff<<52, 0x7ff8<<48
	}
	var sign uint64
	if s.takeSign() {
		sign = 1 << (8*size - 1)
	}
	var value uint64
	var ok bool
	switch {
	case s.takeLetters("n"):
		value, ok = nan, s.takeLetters("an")
	case s.takeLetters("i"):
		value, ok = infinity, s.takeLetters("nf") && (!s.takeLetters("i") || s.takeLetters("nity"))
	default:
		value, ok = s.finite(size)
	}
	if !ok {
		return nil
	}
	return integerBytes(sign|value, size)
}

// finite returns the bits of an unsigned decimal or hexadecimal number.
// An exponent without digits is consumed and ignored.
func (s *scanner) finite(size int) (uint64, bool) {
	base, prefix, marker := 10, "", "e"
	var digits string
	if s.takeLetters("0") {
		if digits = "0"; s.takeLetters("x") {
			base, prefix, marker, digits = 16, "0x", "p", ""
		}
	}
	digits += s.takeDigits(base)
	if s.takeLetters(".") {
		digits += "." + s.takeDigits(base)
	}
	if digits == "" || digits == "." {
		return 0, false
	}
	exponent := "0"
	if s.takeLetters(marker) {
		if s.takeSign() {
			exponent = "-0"
		}
		exponent += s.takeDigits(10)
	}
	value, err := strconv.ParseFloat(prefix+digits+marker+exponent, 8*size)
	if errors.Is(err, strconv.ErrRange) {
		s.errno = guestfs.ERANGE
	}
	if size == 4 {
		return uint64(math.Float32bits(float32(value))), true
	}
	return math.Float64bits(value), true
}
