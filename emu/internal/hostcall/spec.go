package hostcall

import "strings"

// A formatReader takes apart the conversions of printf and scanf.
type formatReader struct {
	rest string
	args vaList
	used int // arguments taken in order
}

// skip takes prefix if it comes next.
func (f *formatReader) skip(prefix string) (found bool) {
	f.rest, found = strings.CutPrefix(f.rest, prefix)
	return found
}

// next takes one byte, or returns 0 at the end.
func (f *formatReader) next() byte {
	if f.rest == "" {
		return 0
	}
	b := f.rest[0]
	f.rest = f.rest[1:]
	return b
}

// number takes decimal digits. It stops growing once it is past every limit.
func (f *formatReader) number() (n int) {
	for f.rest != "" && digitValue(int(f.rest[0])) < 10 {
		n = min(n*10+int(f.next()-'0'), 16*maxOutput)
	}
	return n
}

// position takes POSIX's "n$", and returns 0 if there is none.
func (f *formatReader) position() int {
	start := f.rest
	if n := f.number(); n > 0 && f.skip("$") {
		return n
	}
	f.rest = start
	return 0
}

// argument returns the argument at a position, or the next one for position 0.
func (f *formatReader) argument(position int) uint64 {
	if position == 0 {
		f.used++
		position = f.used
	}
	return f.args.at(position - 1)
}

// A length is a conversion's length modifier.
type length struct {
	size int  // of an integer, in bytes
	long bool // characters are wide, and scanf's floats are doubles
}

// length takes a length modifier. On the SPU, long and size_t have 32 bits and long double has 64.
func (f *formatReader) length() length {
	switch {
	case f.skip("hh"):
		return length{size: 1}
	case f.skip("h"):
		return length{size: 2}
	case f.skip("ll"), f.skip("j"), f.skip("q"), f.skip("L"):
		return length{size: 8, long: true}
	case f.skip("l"):
		return length{size: 4, long: true}
	case f.skip("z"), f.skip("t"):
	}
	return length{size: 4}
}

// digitValue returns the value of a digit in any base up to 16, or 16.
func digitValue(c int) int {
	switch {
	case '0' <= c && c <= '9':
		return c - '0'
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return (c | 0x20) - 'a' + 10
	}
	return 16
}
