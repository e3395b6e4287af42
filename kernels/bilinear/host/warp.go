package host

import (
	"image"
	"math"
)

// one is 1 in fixed point, with the kernel's 16 bits of fraction.
const one = 1 << 16

// An axis gives one coordinate in the source, u or v, for each pixel of the result. It is in
// fixed point, so the kernel and the reference work from exactly the same map.
type axis struct{ origin, perX, perY int64 }

func (a axis) at(x, y int) int64 { return a.origin + a.perX*int64(x) + a.perY*int64(y) }

// An affine map leads from the result back to the source.
type affine struct{ u, v axis }

// newAffine shears a picture, turns it anticlockwise and enlarges it, all about its centre.
func newAffine(size image.Point, degrees, zoomPercent, shearPercent int) affine {
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	shear := float64(shearPercent) / 100
	newAxis := func(perX, perY float64, side int) axis {
		fixed := func(x float64) int64 { return int64(math.Round(x * one * 100 / float64(zoomPercent))) }
		a := axis{perX: fixed(perX), perY: fixed(perY)}
		a.origin = (int64(side-1)*one - a.at(size.X-1, size.Y-1)) / 2
		return a
	}
	return affine{newAxis(cos+float64(shear*sin), float64(shear*cos)-sin, size.X), newAxis(sin, cos, size.Y)}
}

// level returns a pixel of a plane. All around it is black.
func level(plane *image.Gray, x, y int) float64 { return float64(plane.GrayAt(x, y).Y) }

// reference returns the exact value of a pixel of the result.
func (m affine) reference(source *image.Gray, x, y int) float64 {
	u, v := float64(m.u.at(x, y))/one, float64(m.v.at(x, y))/one
	var sum float64
	for _, column := range []float64{math.Floor(u), math.Floor(u) + 1} {
		for _, row := range []float64{math.Floor(v), math.Floor(v) + 1} {
			sum += (1 - math.Abs(u-column)) * (1 - math.Abs(v-row)) * level(source, int(column), int(row))
		}
	}
	return sum
}

func (m affine) largestError(source, result *image.Gray) (worst float64) {
	for y := range result.Rect.Dy() {
		for x := range result.Rect.Dx() {
			worst = max(worst, math.Abs(level(result, x, y)-m.reference(source, x, y)))
		}
	}
	return worst
}
