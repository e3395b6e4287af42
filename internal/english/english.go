// Package english writes numbers and lists for sentences.
package english

import (
	"math"
	"strconv"
	"strings"
)

// Number returns n with commas between its thousands.
func Number(n uint64) string {
	digits := strconv.FormatUint(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Decimal returns an average to a tenth, or as a whole number if it is that or is large.
func Decimal(x float64) string {
	if tenths := math.Round(x * 10); x < 1000 && math.Mod(tenths, 10) != 0 {
		return strconv.FormatFloat(tenths/10, 'f', 1, 64)
	}
	return Number(uint64(math.Round(x)))
}

// Count returns a number with a noun: "1 cycle", "2.5 cycles".
func Count[N int | uint64 | float64](n N, noun string) string {
	number := Decimal(float64(n))
	if number != "1" {
		noun += "s"
	}
	return number + " " + noun
}

// Times returns "once", "twice" or "n times".
func Times(n uint64) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return Number(n) + " times"
}

// Share returns part as a percentage of whole, which may be zero.
func Share(part, whole uint64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// Percent returns the Share as a whole number.
func Percent(part, whole uint64) string {
	return strconv.FormatFloat(Share(part, whole), 'f', 0, 64) + "%"
}

// List returns "a, b and c". Of more than limit items it only counts the rest.
func List(items []string, limit int) string {
	if len(items) > limit {
		items = append(items[:limit:limit], Number(uint64(len(items)-limit))+" more")
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
