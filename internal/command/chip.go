package command

import (
	"fmt"

	"github.com/spukit/spukit/isa"
)

// Chip reads the value of -march.
func Chip(march string) (isa.Chip, error) {
	switch march {
	case "cell":
		return isa.Cell, nil
	case "cell_edp", "celledp": // the second is GCC's spelling
		return isa.PowerXCell, nil
	}
	return 0, fmt.Errorf("-march takes cell or cell_edp, not %q", march)
}
