package asm

import (
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/spukit/spukit/asm/internal/syntax"
)

// emitFloats makes the handler of .float and .double.
func emitFloats(size int) handler {
	return func(a *assembler) error {
		for s, more := a.restScanner(), a.rest.Start < a.rest.End; more; {
			var span syntax.Span
			span, more = nextField(&s)
			data, err := a.float(span, size)
			if err == nil {
				err = a.emit(data)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// emitFloatBlock makes the handler of ".dcb.s count, number".
func emitFloatBlock(size int) handler {
	return func(a *assembler) error {
		fields := a.fields()
		count, err := fields.number("the count", maxObjectSize)
		if err != nil {
			return err
		}
		pattern, err := a.float(fields.span(), size)
		if err != nil {
			return err
		}
		return a.emitRepeated(pattern, count)
	}
}

// float encodes a number as an IEEE single or double.
func (a *assembler) float(span syntax.Span, size int) ([]byte, error) {
	a.spendIfExpanded(slowWork)
	text := strings.ToLower(syntax.Squeeze(span.In(a.text)))
	if text == "" {
		a.warn(problemAt(span, "a number is missing here, so 0.0 is emitted"))
		return make([]byte, size), nil
	}
	if len(text) > 2 && text[0] == '0' && strings.IndexByte("defrs", text[1]) >= 0 {
		text = text[2:]
	}
	if digits, ok := strings.CutPrefix(text, ":"); ok {
		// The leading bytes, in hexadecimal.
		digits = strings.ReplaceAll(digits, "_", "")
		if data, err := hex.DecodeString(digits + strings.Repeat("0", max(0, 2*size-len(digits)))); err == nil && len(data) == size {
			return data, nil
		}
	}
	sign, fractionBits := uint64(1)<<(8*size-1), 23
	if size == 8 {
		fractionBits = 52
	}
	magnitude, negative := strings.CutPrefix(text, "-")
	if !negative {
		magnitude = strings.TrimPrefix(text, "+")
	}
	var bits uint64
	switch magnitude {
	case "nan", "qnan":
		bits = sign - 1
	case "snan":
		bits = (sign - 1) &^ (1 << (fractionBits - 1))
	case "inf", "infinity":
		bits = (sign - 1) >> fractionBits << fractionBits
	default:
		var err error
		if bits, err = a.finiteFloat(magnitude, span, size); err != nil {
			return nil, err
		}
	}
	if negative {
		bits |= sign
	}
	return appendInteger(nil, int64(bits), size), nil
}

func (a *assembler) finiteFloat(text string, span syntax.Span, size int) (uint64, error) {
	x, err := strconv.ParseFloat(text, 8*size)
	mantissa, _, _ := strings.Cut(text, "e")
	switch {
	case strings.Trim(mantissa, "0123456789.") != "" || strings.Contains(text, "_") || err != nil && !math.IsInf(x, 0):
		if err := a.rejectLookalike(span); err != nil {
			return 0, err
		}
		p := problemAt(span, "expected a decimal number, such as 1.5 or -2e-3")
		if strings.HasPrefix(text, "0x") {
			p.addNote("to give the bits, use .long or .quad")
		}
		return 0, p
	case err != nil && size == 4:
		return 0, problemAt(span, "this number is too large for IEEE single precision (at most 3.4028235e38)").
			note("for the SPU's extended range, give the bits with .long")
	case err != nil:
		return 0, problemAt(span, "this number is too large for double precision (at most 1.7976931348623157e308)")
	case x == 0 && strings.Trim(mantissa, "0.") != "":
		return 0, problemAt(span, "this number is too small for a %d-bit float: it would be 0", 8*size)
	}
	bits, precision := math.Float64bits(x), 53
	decode := math.Float64frombits
	if size == 4 {
		bits, precision = uint64(math.Float32bits(float32(x))), 24
		decode = func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }
	}
	// A tie has gone to even. GNU as rounds one up if it is an integer, and otherwise down.
	if x != 0 && bits&1 == 0 {
		if integral := math.Ldexp(1, precision); x >= integral && a.isMidway(text, x, decode(bits+1)) {
			bits++
		} else if x <= integral && a.isMidway(text, decode(bits-1), x) {
			bits--
		}
	}
	return bits, nil
}

// isMidway reports whether a decimal number lies exactly between two floats.
func (a *assembler) isMidway(text string, low, high float64) bool {
	// A tie has a bit more than the format holds, which takes 8 digits or an exponent to write.
	const shortest, longest = 8, 1200
	if len(text) < shortest && !strings.Contains(text, "e") || len(text) > longest || math.IsInf(high, 0) {
		return false
	}
	// Far from 1 it takes more: a digit for every four binary places.
	if _, exponent := math.Frexp(low); max(exponent, -exponent) > 4*len(text)+140 {
		return false
	}
	a.spendIfExpanded(4 * (slowWork + len(text)))
	exact, ok := new(big.Rat).SetString(text)
	if !ok {
		return false
	}
	ends := new(big.Rat).Add(new(big.Rat).SetFloat64(low), new(big.Rat).SetFloat64(high))
	return exact.Add(exact, exact).Cmp(ends) == 0
}
