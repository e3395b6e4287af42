package host

import (
	"image"
	"math"
	"math/cmplx"
	"math/rand/v2"
)

// The radar. Its band of 300 MHz about 10 GHz resolves half a metre. Like the kernels, the host
// measures lengths in bins of the range profile.
const (
	samples     = 256 // frequencies in an echo
	bins        = 4 * samples
	metre       = 8
	wavelength  = 0.03 * metre
	turnsPerBin = 2 / wavelength // there and back

	// The aircraft flies along y, 1 km from the scene's centre, far enough to resolve half a metre that way too.
	standOff = 800 * metre
	height   = 600 * metre
	aperture = 30 * metre

	pixelSpacing = metre / 4
)

// An antenna is where a pulse was sent from, as the kernels take it. These singles are its true position.
type antenna struct{ X, Y, HeightSquared, Centre float32 }

func antennaAt(y float32) antenna {
	a := antenna{X: -standOff, Y: y, HeightSquared: height * height}
	a.Centre = float32(trueRange(a, 0, 0))
	return a
}

// A rangeRule gives the distance from an antenna to a point on the ground, less that to the scene's centre.
type rangeRule func(a antenna, x, y float64) float64

func trueRange(a antenna, x, y float64) float64 {
	dx, dy := x-float64(a.X), y-float64(a.Y)
	return math.Sqrt(float64(dx*dx)+float64(dy*dy)+float64(a.HeightSquared)) - float64(a.Centre)
}

func innerProductRange(a antenna, x, y float64) float64 {
	return -(x*float64(a.X) + y*float64(a.Y)) / float64(a.Centre)
}

// A scene is a square of ground with point targets, each of strength 1, and the flight past it.
type scene struct {
	side     int // in pixels
	targets  []image.Point
	antennas []antenna
}

// newScene puts a target somewhere in the middle of each cell of a grid, which keeps them apart.
func newScene(side, pulses int, random *rand.Rand) scene {
	s := scene{side: side}
	cells := min(max(side/24, 1), 5)
	within := func(cell int) int { return (4*cell+1)*side/(4*cells) + random.IntN(side/(2*cells)) }
	for i := range cells * cells {
		s.targets = append(s.targets, image.Pt(within(i%cells), within(i/cells)))
	}
	for pulse := range pulses {
		s.antennas = append(s.antennas, antennaAt(float32(aperture*(2*pulse+1-pulses))/float32(2*pulses)))
	}
	return s
}

// place returns where a pixel lies on the ground.
func (s scene) place(pixel image.Point) (x, y float64) {
	return float64(pixelSpacing * (pixel.X - s.side/2)), float64(pixelSpacing * (pixel.Y - s.side/2))
}

func (s scene) pixel(i int) image.Point { return image.Pt(i%s.side, i/s.side) }

// turn returns the point that some turns around the unit circle lead to.
func turn(turns float64) complex128 { return cmplx.Rect(1, 2*math.Pi*(turns-math.Round(turns))) }

// taper is Hann's window, with a mean of 1. It lowers a target's side lobes, and widens its peak.
func taper(i, n int) float64 {
	if n == 1 {
		return 1
	}
	return 1 - real(turn((float64(i)+0.5)/float64(n)))
}

// echoes returns what the radar receives, for each pulse and frequency, scaled so that a target's peak will be 1.
func (s scene) echoes() []complex64 {
	// The converter's steps are far coarser than any difference between the hosts' arithmetic.
	digitize := func(x float64) float32 { return float32(math.Round(x*4096)/4096) / float32(samples*len(s.antennas)) }
	echoes := make([]complex64, 0, len(s.antennas)*samples)
	for pulse, a := range s.antennas {
		for k := range samples {
			var sum complex128
			for _, target := range s.targets {
				x, y := s.place(target)
				sum += turn(-trueRange(a, x, y) * (turnsPerBin + float64(k-samples/2)/bins))
			}
			weight := taper(k, samples) * taper(pulse, len(s.antennas))
			echoes = append(echoes, complex(digitize(weight*real(sum)), digitize(weight*imag(sum))))
		}
	}
	return echoes
}
