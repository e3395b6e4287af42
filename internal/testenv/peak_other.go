//go:build !linux

package testenv

import (
	"math"
	"os"
)

func peakMiB(*os.ProcessState) float64 { return math.NaN() }
