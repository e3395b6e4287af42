package command

import "os"

// SameFile reports whether two paths name one ordinary file, so that an output would replace an input.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
