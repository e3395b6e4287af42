package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/spukit/spukit/emu"
)

// WriteComparison writes the cycles of two runs side by side, by cause and over all their SPEs.
func WriteComparison(w io.Writer, before, after *emu.Result) error {
	b := bufio.NewWriter(w)
	sum := func(label string, of func(emu.SPEResult) uint64) {
		var sums [2]uint64
		for i, result := range []*emu.Result{before, after} {
			for _, spe := range result.SPEs {
				sums[i] += of(spe)
			}
		}
		compareRow(b, label, sums[0], sums[1])
	}
	fmt.Fprintf(b, "%-38s %14s %14s %15s\n", "", "Before", "After", "Change")
	for _, c := range categories {
		sum(c.label, func(spe emu.SPEResult) uint64 { return spe.Causes[c.cause.String()] })
	}
	sum("Total cycle", func(spe emu.SPEResult) uint64 { return spe.Cycles })
	fmt.Fprintln(b)
	sum("Instructions", func(spe emu.SPEResult) uint64 { return spe.Instructions })
	sum("DMA bytes", func(spe emu.SPEResult) uint64 { return spe.DMA.GetBytes + spe.DMA.PutBytes })
	compareRow(b, "Elapsed cycles", before.Cycles, after.Cycles)

	switch ratio := float64(max(before.Cycles, 1)) / float64(max(after.Cycles, 1)); {
	case ratio > 1:
		fmt.Fprintf(b, "\nThis run is %.2f times as fast.\n", ratio)
	case ratio < 1:
		fmt.Fprintf(b, "\nThis run takes %.2f times as long.\n", 1/ratio)
	default:
		fmt.Fprintln(b, "\nBoth runs take the same time.")
	}
	return b.Flush()
}

func compareRow(w io.Writer, label string, before, after uint64) {
	if before != 0 || after != 0 {
		fmt.Fprintf(w, "%-38s %14d %14d %+15d\n", label, before, after, int64(after-before))
	}
}
