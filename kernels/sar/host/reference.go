package host

import (
	"context"
	"image"
	"math"
	"math/cmplx"
)

// backProject is the reference. It works in double precision, with a direct transform and no table of phases.
func (s scene) backProject(ctx context.Context, echoes []complex64, rule rangeRule) ([]complex128, error) {
	var roots [bins]complex128
	for i := range roots {
		roots[i] = turn(float64(i) / bins)
	}
	sums := make([]complex128, s.side*s.side)
	for pulse, a := range s.antennas {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var profile [bins]complex128
		for k, echo := range echoes[pulse*samples:][:samples] {
			for bin := range profile {
				profile[bin] += complex128(echo) * roots[(k-samples/2)*bin&(bins-1)]
			}
		}
		for i := range sums {
			x, y := s.place(s.pixel(i))
			r := rule(a, x, y)
			bin := math.Floor(r)
			near, far := profile[int(bin)&(bins-1)], profile[int(bin+1)&(bins-1)]
			sums[i] += (near + complex(r-bin, 0)*(far-near)) * turn(r*turnsPerBin)
		}
	}
	return sums, nil
}

// largestError is relative to the brightest pixel. That is a target's peak of 1, unless too few pulses let targets overlap.
func largestError(sums []complex64, want []complex128) float64 {
	var worst, brightest float64
	for i, sum := range sums {
		worst, brightest = max(worst, cmplx.Abs(complex128(sum)-want[i])), max(brightest, cmplx.Abs(want[i]))
	}
	return worst / brightest
}

// rangeError returns the furthest that a rule is from the true range, in metres, at the corners and the middles of the sides.
func (s scene) rangeError(rule rangeRule) (worst float64) {
	edges := []int{0, s.side / 2, s.side - 1}
	for _, a := range s.antennas {
		for i := range 9 {
			x, y := s.place(image.Pt(edges[i%3], edges[i/3]))
			worst = max(worst, math.Abs(rule(a, x, y)-trueRange(a, x, y))/metre)
		}
	}
	return worst
}

// A focus says how well an image shows the targets.
type focus struct {
	shift   float64 // the furthest that a target's peak is from where it was put, in pixels
	peak    float64 // the lowest peak
	clutter float64 // the brightest pixel that is near no target
}

func (s scene) focus(sums []complex64) focus {
	near := max(6, s.side/20) // pixels: beyond a peak's foot, and short of the next peak
	f := focus{peak: math.Inf(1)}
	peaks, shifts := make([]float64, len(s.targets)), make([]float64, len(s.targets))
	for i, sum := range sums {
		brightness, owned := cmplx.Abs(complex128(sum)), false
		for j, target := range s.targets {
			if off := s.pixel(i).Sub(target); off.X*off.X+off.Y*off.Y <= near*near {
				if owned = true; brightness > peaks[j] {
					peaks[j], shifts[j] = brightness, math.Hypot(float64(off.X), float64(off.Y))
				}
			}
		}
		if !owned {
			f.clutter = max(f.clutter, brightness)
		}
	}
	for j := range s.targets {
		f.shift, f.peak = max(f.shift, shifts[j]), min(f.peak, peaks[j])
	}
	return f
}

// draw shows an image in decibels, as is usual for radar: white for a target's peak, and black from 60 below.
func (s scene) draw(sums []complex64) *image.Gray {
	const span = 60
	picture := image.NewGray(image.Rect(0, 0, s.side, s.side))
	for i, sum := range sums {
		decibels := 20 * math.Log10(cmplx.Abs(complex128(sum)))
		picture.Pix[i] = uint8(math.Round(255 * min(max(1+decibels/span, 0), 1)))
	}
	return picture
}
