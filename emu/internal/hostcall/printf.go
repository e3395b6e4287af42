package hostcall

import (
	"math"
	"strconv"
	"strings"

	"github.com/spukit/spukit/emu/internal/guestfs"
	"github.com/spukit/spukit/isa"
)

// maxOutput bounds what one call of the printf family makes: four times local store.
const maxOutput = 1 << 20

// A conversion is one % specification of printf.
type conversion struct {
	left, plus, space, alternate, zeros bool
	width                               int
	precision                           int // negative if absent
	length
	verb byte
}

type printer struct {
	formatReader
	ls  localStore
	out []byte
}

// sprintf formats as glibc does in the C locale.
func sprintf(format string, args vaList) ([]byte, guestfs.Errno) {
	p := printer{formatReader: formatReader{rest: format, args: args}, ls: args.ls}
	for {
		literal, rest, found := strings.Cut(p.rest, "%")
		p.out, p.rest = append(p.out, literal...), rest
		if len(p.out) > maxOutput {
			return nil, guestfs.EOVERFLOW
		}
		if !found {
			return p.out, 0
		}
		if errno := p.convert(); errno != 0 {
			return p.out, errno
		}
	}
}

func (p *printer) convert() guestfs.Errno {
	written := p.rest
	position := p.position()
	c := p.conversion()
	if c.width > maxOutput || c.precision > maxOutput && c.verb != 's' {
		return guestfs.EOVERFLOW
	}
	switch c.verb {
	case 0:
		return guestfs.EINVAL
	case '%':
		p.out = append(p.out, '%')
	case 'd', 'i', 'u', 'o', 'x', 'X', 'b', 'B':
		p.integer(c, p.argument(position))
	case 'e', 'E', 'f', 'F', 'g', 'G', 'a', 'A':
		p.float(c, math.Float64frombits(p.argument(position)))
	case 'p':
		p.pointer(c, p.argument(position))
	case 'c':
		character := p.argument(position) >> 32
		if c.long && character > 0x7f {
			return guestfs.EILSEQ
		}
		p.pad(c, "", string([]byte{byte(character)}), false)
	case 's':
		return p.text(c, uint32(p.argument(position)>>32))
	case 'n':
		return p.ls.put(uint32(p.argument(position)>>32), integerBytes(uint64(len(p.out)), c.size))
	default:
		p.out = append(append(p.out, '%'), written[:len(written)-len(p.rest)]...)
	}
	return 0
}

func (p *printer) conversion() conversion {
	c := conversion{precision: -1}
	for p.rest != "" && strings.IndexByte("-+ #0'", p.rest[0]) >= 0 {
		switch p.next() {
		case '-':
			c.left = true
		case '+':
			c.plus = true
		case ' ':
			c.space = true
		case '#':
			c.alternate = true
		case '0':
			c.zeros = true
		}
	}
	if c.width = p.count(); c.width < 0 {
		c.left, c.width = true, -c.width
	}
	if p.skip(".") {
		c.precision = p.count()
	}
	c.length = p.length()
	c.verb = p.next()
	return c
}

// count takes a width or precision: digits, or * for an argument.
func (p *printer) count() int {
	if p.skip("*") {
		return max(int(int32(p.argument(p.position())>>32)), -math.MaxInt32)
	}
	return p.number()
}

// pad writes prefix and body in the field's width. Zeros go between the two.
func (p *printer) pad(c conversion, prefix, body string, zeros bool) {
	gap := max(c.width-len(prefix)-len(body), 0)
	switch {
	case c.left:
		body += strings.Repeat(" ", gap)
	case zeros:
		prefix += strings.Repeat("0", gap)
	default:
		prefix = strings.Repeat(" ", gap) + prefix
	}
	if c.verb == 'X' || 'A' <= c.verb && c.verb <= 'G' {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	p.out = append(append(p.out, prefix...), body...)
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.plus:
		return "+"
	case c.space:
		return " "
	}
	return ""
}

func (p *printer) integer(c conversion, slot uint64) {
	if c.size < 8 {
		slot = slot >> 32 << (64 - 8*c.size) // the value's top bit is now the slot's
	}
	magnitude, base, prefix := slot>>(64-8*c.size), 10, ""
	switch c.verb {
	case 'd', 'i':
		signed := int64(slot) >> (64 - 8*c.size)
		prefix = c.sign(signed < 0)
		if signed < 0 {
			magnitude = uint64(-signed)
		}
	case 'p':
		base, prefix = 16, c.sign(false)+"0x"
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	case 'b', 'B':
		base = 2
	}
	if c.alternate && magnitude != 0 && strings.IndexByte("xXbB", c.verb) >= 0 {
		prefix = "0" + string(rune(c.verb))
	}
	digits := strconv.FormatUint(magnitude, base)
	if magnitude == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(c.precision-len(digits), 0)) + digits
	if c.alternate && base == 8 && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	p.pad(c, prefix, digits, c.zeros && c.precision < 0)
}

func (p *printer) pointer(c conversion, slot uint64) {
	if slot>>32 == 0 {
		p.pad(c, "", "(nil)", false)
		return
	}
	c.size = 4
	p.integer(c, slot)
}

func (p *printer) text(c conversion, addr uint32) guestfs.Errno {
	limit := c.precision
	if limit < 0 {
		limit = isa.LocalStoreSize
	}
	var text []byte
	switch {
	case addr == 0:
		if limit >= len("(null)") {
			text = []byte("(null)")
		}
	case c.long:
		for ; len(text) < min(limit, isa.LocalStoreSize/4) && p.ls.word(addr) != 0; addr += 4 {
			if p.ls.word(addr) > 0x7f {
				return guestfs.EILSEQ
			}
			text = append(text, byte(p.ls.word(addr)))
		}
	default:
		text = p.ls.text(addr)
	}
	p.pad(c, "", string(text[:min(limit, len(text))]), false)
	return 0
}

func (p *printer) float(c conversion, value float64) {
	prefix := c.sign(math.Signbit(value))
	value = math.Abs(value)
	switch {
	case math.IsNaN(value):
		p.pad(c, prefix, "nan", false)
	case math.IsInf(value, 0):
		p.pad(c, prefix, "inf", false)
	case c.verb|0x20 == 'a':
		p.pad(c, prefix+"0x", hexFloat(c, value), c.zeros)
	default:
		p.pad(c, prefix, decimalFloat(c, value), c.zeros)
	}
}

func decimalFloat(c conversion, value float64) string {
	style, precision := c.verb|0x20, c.precision
	if precision < 0 {
		precision = 6
	}
	general := style == 'g'
	if general && !c.alternate {
		const exactDigits = 767 // no double has more, and the zeros after them are dropped
		precision = min(precision, exactDigits)
	}
	if general {
		// The exponent after rounding to that many significant digits picks the style.
		style, precision = 'e', max(precision, 1)-1
		_, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', precision, 64), "e")
		if exponent, err := strconv.Atoi(power); err == nil && -4 <= exponent && exponent <= precision {
			style, precision = 'f', precision-exponent
		}
	}
	digits, power, scientific := strings.Cut(strconv.FormatFloat(value, style, precision, 64), "e")
	switch {
	case c.alternate && precision == 0:
		digits += "."
	case general && !c.alternate && precision > 0:
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if scientific {
		return digits + "e" + power
	}
	return digits
}

// hexFloat writes what follows "0x". Unlike Go's, glibc's form is not
// normalised: a denormal starts with 0, and rounding can carry into a 2.
func hexFloat(c conversion, value float64) string {
	const fractionDigits = 13
	bits := math.Float64bits(value)
	mantissa, exponent := bits&(1<<52-1), int(bits>>52)-1023
	switch {
	case bits == 0:
		exponent = 0
	case bits>>52 == 0:
		exponent++
	default:
		mantissa |= 1 << 52
	}
	if 0 <= c.precision && c.precision < fractionDigits {
		unit := uint64(1) << (4 * (fractionDigits - c.precision))
		mantissa = (mantissa + unit/2 - 1 + mantissa/unit&1) &^ (unit - 1) // ties go to even
	}
	digits := strconv.FormatUint(1<<56|mantissa, 16)[1:]
	fraction := strings.TrimRight(digits[1:], "0")
	fraction += strings.Repeat("0", max(c.precision-len(fraction), 0))
	if fraction != "" || c.alternate {
		fraction = "." + fraction
	}
	power := strconv.Itoa(exponent)
	if exponent >= 0 {
		power = "+" + power
	}
	return digits[:1] + fraction + "p" + power
}
