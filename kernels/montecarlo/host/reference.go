package host

import (
	"context"
	"math"
	"math/rand/v2"
)

// The entries of a tally, as in job.inc: the weight absorbed in each bin of depth, then two more.
const (
	bins      = 32
	binDepth  = 0.5 // in mean free paths
	reflected = bins
	gambled   = bins + 1 // what roulette added, less what it took
)

type tally [bins + 2]float64

// A medium is tissue that fills z > 0, under air.
type medium struct {
	albedo     float64 // the part of a photon that scatters; the rest is absorbed
	anisotropy float64 // the mean cosine of scattering
	index      float64 // of refraction
}

// specular returns the part of a perpendicular beam that never enters.
func (m medium) specular() float64 {
	r := (m.index - 1) / (m.index + 1)
	return r * r
}

// statistics are the quantities that are compared: the weight absorbed down to each depth, and the reflected.
type statistics [bins + 1]float64

func (t *tally) statistics() (s statistics) {
	var sum float64
	for bin := range bins {
		sum += t[bin]
		s[bin] = sum
	}
	s[reflected] = t[reflected]
	return s
}

// An estimate is the reference's mean of each statistic, and its standard deviation from photon to photon.
type estimate struct {
	photons         int
	mean, deviation statistics
}

// reference follows photons in three dimensions and double precision, by the textbook's
// formulas and with Go's random numbers, so that it shares no shortcut with the kernels.
func (m medium) reference(ctx context.Context, photons int, random *rand.Rand) (estimate, error) {
	e := estimate{photons: photons}
	var squares statistics
	for range photons {
		if err := ctx.Err(); err != nil {
			return e, err
		}
		t := m.follow(random)
		for i, x := range t.statistics() {
			e.mean[i] += x / float64(photons)
			squares[i] += x * x / float64(photons)
		}
	}
	for i, mean := range e.mean {
		e.deviation[i] = math.Sqrt(max(squares[i]-mean*mean, 0))
	}
	return e, nil
}

func (m medium) follow(random *rand.Rand) (t tally) {
	const faint, chance = 0.001, 0.1
	depth, direction := 0.0, vector{0, 0, 1}
	for weight := 1 - m.specular(); weight > 0; {
		if depth += random.ExpFloat64() * direction[2]; depth < 0 {
			depth, direction[2] = -depth, -direction[2]
			kept := weight * m.fresnel(direction[2])
			t[reflected] += weight - kept
			weight = kept
		}
		t[min(int(depth/binDepth), bins-1)] += weight * (1 - m.albedo)
		if weight *= m.albedo; weight < faint {
			if weight /= chance; random.Float64() >= chance {
				weight = 0
			}
		}
		direction = direction.turn(m.scatteringCosine(random), random)
	}
	return t
}

// fresnel returns the reflectance from inside, for unpolarised light.
func (m medium) fresnel(cosIn float64) float64 {
	sinOut := m.index * math.Sqrt(max(1-cosIn*cosIn, 0))
	if sinOut >= 1 {
		return 1
	}
	if sinOut < 1e-6 {
		return m.specular()
	}
	in, out := math.Acos(cosIn), math.Asin(sinOut)
	s, p := math.Sin(in-out)/math.Sin(in+out), math.Tan(in-out)/math.Tan(in+out)
	return (s*s + p*p) / 2
}

// scatteringCosine draws from Henyey and Greenstein's phase function.
func (m medium) scatteringCosine(random *rand.Rand) float64 {
	g, u := m.anisotropy, random.Float64()
	if g == 0 {
		return 2*u - 1
	}
	q := (1 - g*g) / (1 - g + 2*g*u)
	return (1 + g*g - q*q) / (2 * g)
}

type vector [3]float64

// turn returns a unit vector at an angle to this one, towards a random side.
func (v vector) turn(cosine float64, random *rand.Rand) vector {
	// What a normally distributed vector has across v points to any side alike.
	side := vector{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
	side = side.plus(-side.dot(v), v)
	turned := vector{}.plus(cosine, v).plus(math.Sqrt(max(1-cosine*cosine, 0)/side.dot(side)), side)
	return vector{}.plus(1/math.Sqrt(turned.dot(turned)), turned)
}

func (v vector) dot(u vector) float64 { return v[0]*u[0] + v[1]*u[1] + v[2]*u[2] }

func (v vector) plus(scale float64, u vector) vector {
	return vector{v[0] + scale*u[0], v[1] + scale*u[1], v[2] + scale*u[2]}
}

// distance returns by how many standard errors the mean tally of some photons misses the estimate, at worst.
// A whole photon is added to each error, since a rare event is not normally distributed.
func (e estimate) distance(mean tally, photons int) (worst float64) {
	variance := 1/float64(photons) + 1/float64(e.photons)
	for i, x := range mean.statistics() {
		worst = max(worst, math.Abs(x-e.mean[i])/(e.deviation[i]*math.Sqrt(variance)+variance+rounding/5))
	}
	return worst
}
