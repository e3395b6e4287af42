package host

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

// A row is the three colours of a matrix's row, or of a Wilson vector's spin.
type row = [3]complex128

type matrix [3]row

const (
	matrixRows = 3
	vectorRows = 4
)

// A field is a matrix or a Wilson vector at every site.
type field struct {
	height int // rows at a site
	rows   []row
}

func newField(height, sites int) field { return field{height, make([]row, height*sites)} }

func (f field) at(site int) []row { return f.rows[site*f.height:][:f.height] }

// set stores a site's value in single precision, as the SPEs will see it.
func (f field) set(site int, value []row) {
	for i, r := range value {
		for j, z := range r {
			f.at(site)[i][j] = complex128(complex64(z))
		}
	}
}

// A shape is the extents of a periodic lattice along x, y, z and t. Sites are numbered with x running fastest.
type shape [4]int

// shapeOf spreads the prime factors of a number of sites evenly over the directions.
func shapeOf(sites int) shape {
	var factors []int
	for factor := 2; sites > 1; factor++ {
		for ; sites%factor == 0; sites /= factor {
			factors = append(factors, factor)
		}
	}
	s := shape{1, 1, 1, 1}
	for _, factor := range slices.Backward(factors) {
		s[0] *= factor
		slices.Sort(s[:])
	}
	return s
}

// stride returns the difference in number between neighbours along a direction.
func (s shape) stride(direction int) int {
	stride := 1
	for _, extent := range s[:direction] {
		stride *= extent
	}
	return stride
}

func (s shape) sites() int { return s.stride(len(s)) }

// neighbour returns the site one step along a direction.
func (s shape) neighbour(site, direction int) int {
	stride := s.stride(direction)
	coordinate := site / stride % s[direction]
	return site + ((coordinate+1)%s[direction]-coordinate)*stride
}

// A lattice is what the routines read. Of its four links at a site it has only those in one plane.
type lattice struct {
	shape
	mu, nu         int
	linkMu, linkNu field
	rsrc, lsrc     field
}

// planes are the directions mu and nu for each value of the option.
var planes = [...][2]int{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}

func randomLattice(random *rand.Rand, sites, plane int) lattice {
	l := lattice{
		shapeOf(sites), planes[plane][0], planes[plane][1],
		newField(matrixRows, sites), newField(matrixRows, sites), newField(vectorRows, sites), newField(vectorRows, sites),
	}
	for site := range sites {
		for _, links := range []field{l.linkMu, l.linkNu} {
			link := randomSU3(random)
			links.set(site, link[:])
		}
		for _, vectors := range []field{l.rsrc, l.lsrc} {
			vectors.set(site, []row{randomRow(random), randomRow(random), randomRow(random), randomRow(random)})
		}
	}
	return l
}

func randomRow(random *rand.Rand) (r row) {
	for i := range r {
		r[i] = complex(random.Float64()-0.5, random.Float64()-0.5)
	}
	return r
}

// randomSU3 makes two random rows orthonormal. The conjugate of their cross product then gives a determinant of 1.
func randomSU3(random *rand.Rand) matrix {
	unit := func(r row) row {
		scale := complex(1/norm(r), 0)
		return row{r[0] * scale, r[1] * scale, r[2] * scale}
	}
	a, b := unit(randomRow(random)), randomRow(random)
	overlap := dot(b, a)
	b = unit(row{b[0] - overlap*a[0], b[1] - overlap*a[1], b[2] - overlap*a[2]})
	var c row
	for i := range c {
		j, k := (i+1)%3, (i+2)%3
		c[i] = cmplx.Conj(a[j]*b[k] - a[k]*b[j])
	}
	return matrix{a, b, c}
}

// dot conjugates its second row.
func dot(a, b row) complex128 {
	return a[0]*cmplx.Conj(b[0]) + a[1]*cmplx.Conj(b[1]) + a[2]*cmplx.Conj(b[2])
}

func norm(rows ...row) float64 {
	var sum float64
	for _, r := range rows {
		sum += real(dot(r, r))
	}
	return math.Sqrt(sum)
}
