package host

import "math/cmplx"

// gammas are Dirac's matrices for x, y, z and t, in MILC's basis.
var gammas = [4][4][4]complex128{
	{{0, 0, 0, 1i}, {0, 0, 1i, 0}, {0, -1i, 0, 0}, {-1i, 0, 0, 0}},
	{{0, 0, 0, -1}, {0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}},
	{{0, 0, 1i, 0}, {0, 0, 0, -1i}, {-1i, 0, 0, 0}, {0, 1i, 0, 0}},
	{{0, 0, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0}},
}

func (a matrix) times(b matrix) (c matrix) {
	for i := range 3 {
		for j := range 3 {
			c[i][j] = a[i][0]*b[0][j] + a[i][1]*b[1][j] + a[i][2]*b[2][j]
		}
	}
	return c
}

func (a matrix) adjoint() (b matrix) {
	for i := range 3 {
		for j := range 3 {
			b[i][j] = cmplx.Conj(a[j][i])
		}
	}
	return b
}

// distance returns the largest difference between two elements.
func (a matrix) distance(b matrix) (largest float64) {
	for i := range 3 {
		for j := range 3 {
			largest = max(largest, cmplx.Abs(a[i][j]-b[i][j]))
		}
	}
	return largest
}

// udadu is the reference for udadu_mu_nu. It goes another way than the kernel: it multiplies the links of
// the plaquette together, and takes sigma from the gamma matrices.
func (l lattice) udadu(site int) matrix {
	plaquette := matrix(l.linkMu.at(site)).
		times(matrix(l.linkNu.at(l.neighbour(site, l.mu)))).
		times(matrix(l.linkMu.at(l.neighbour(site, l.nu))).adjoint()).
		times(matrix(l.linkNu.at(site)).adjoint())
	var outer matrix
	for s, left := range l.lsrc.at(site) {
		for t, right := range l.rsrc.at(site) {
			var sigma complex128
			for k := range 4 {
				sigma += gammas[l.mu][s][k] * gammas[l.nu][k][t]
			}
			for i := range 3 {
				for j := range 3 {
					outer[i][j] += sigma * right[i] * cmplx.Conj(left[j])
				}
			}
		}
	}
	return plaquette.times(outer)
}

// A routine is an index into the table of routines.inc.
type routine int

const (
	udadu routine = iota
	copyMatrix
	zeroMatrix
)

var routineNames = [...]string{"udadu_mu_nu", "su3mat_copy", "set_memory_to_zero"}

// udaduFlops counts four matrices times four spins at 66 each, and nine sums of four complex products.
const udaduFlops = 4*4*66 + 9*(4*6+3*2)

// largestError holds a routine's results against the reference.
func (l lattice) largestError(r routine, results field) (worst float64) {
	for site := range l.sites() {
		got := matrix(results.at(site))
		switch r {
		case udadu:
			worst = max(worst, got.distance(l.udadu(site))/(norm(l.rsrc.at(site)...)*norm(l.lsrc.at(site)...)))
		case copyMatrix:
			if got != matrix(l.linkMu.at(site)) {
				return 1
			}
		case zeroMatrix:
			if got != (matrix{}) {
				return 1
			}
		}
	}
	return worst
}
