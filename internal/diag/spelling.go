package diag

import (
	"iter"
	"strings"
)

// Nearest returns the known name that a mistyped one most likely means, or "" if none is close.
// Of equally close names it takes the first in alphabetical order, whatever order they come in.
func Nearest(typed string, known iter.Seq[string]) string {
	const longest = 100 // keeps the quadratic distance cheap
	if len(typed) > longest {
		return ""
	}
	allowed := min(1+len(typed)/6, 3)
	best, bestDistance := "", allowed+1
	for name := range known {
		if name == typed || max(len(name)-len(typed), len(typed)-len(name)) > allowed {
			continue
		}
		d := distance(strings.ToLower(typed), strings.ToLower(name))
		if d < len(typed) && (d < bestDistance || d == bestDistance && name < best) {
			best, bestDistance = name, d
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
