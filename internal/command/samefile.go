package command

import (
	"fmt"
	"os"
)

// SameFile reports whether two paths name one ordinary file, so that an output would replace an input.
func SameFile(a, b string) bool { return RefuseOverwrite(a, b) != nil }

// RefuseOverwrite returns an error if the output is one of the inputs.
func RefuseOverwrite(output string, inputs ...string) error {
	written, err := os.Stat(output)
	if err != nil || !written.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		if read, err := os.Stat(input); err == nil && os.SameFile(read, written) {
			return fmt.Errorf("%s is both an input and the output", input)
		}
	}
	return nil
}
