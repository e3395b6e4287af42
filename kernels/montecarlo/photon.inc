# The physics, for n vectors of photons at once.
#
# The tissue fills z > 0 and is the same everywhere, so a photon is its depth z in
# mean free paths, the cosine w of its angle to the z axis, and its weight.
# The fast functions serve throughout: their errors are far below the statistical one.

	.include "math.inc"
	.include "random.inc"
	.include "job.inc"

	# The first four are from the host.
	registers 5, absorbed, anisotropy, index, launch_weight
	registers next_register, one, half, faint, boost, chance, index_2, critical, half_g
	register_arrays 9, log_k
	register_arrays 5, cos_k

.macro photon_constants
	each 4, lqr absorbed+_i, job_medium+16*_i
	load_floats one, 1, 0.5, 0.001, 8
	ilhu	chance, 0x2000		# 1/8 of 2^32
	log4_fast_constants log_k
	cos4_turns_constants cos_k
	fm	index_2, index, index
	fs	critical, one, index_2
	fm	half_g, anisotropy, half
.endm

# Moves by -log(uniform) along w. Overwrites uniform, and 2n registers from t.
.macro move z, w, uniform, t, n=1
	log4_fast \uniform, \uniform, log_k, \t, \n
	each \n, fnms \z+_i, \uniform+_i, \w+_i, \z+_i
.endm

# rt = the squared cosine of the ray that leaves the surface, by Snell's law.
# Unless it is positive, there is no such ray.
.macro refract rt, w, n=1
	each \n, fm \rt+_i, \w+_i, \w+_i
	each \n, fma \rt+_i, \rt+_i, index_2, critical
.endm

# Turns refract's result in c into the share of the light that leaves, by Fresnel's
# equations: 1 - (s^2 + p^2)/2, for the two polarisations. w is negative. Scratch: 4n.
.macro transmit c, w, t, n=1
	sqrt4_fast \c, \c, \t, \n
	each \n, fma \t+_i, index, \w+_i, \c+_i			# s is this
	each \n, fnms \t+2*\n+_i, index, \w+_i, \c+_i		# over this,
	each \n, fma \t+\n+_i, index, \c+_i, \w+_i		# and p this
	each \n, fms \t+3*\n+_i, index, \c+_i, \w+_i		# over this
	div4_fast \t, \t, \t+2*\n, \c, \n
	div4_fast \t+\n, \t+\n, \t+3*\n, \c, \n
	each \n, fm \c+_i, \t+_i, \t+_i
	each \n, fma \c+_i, \t+\n+_i, \t+\n+_i, \c+_i
	each \n, fnms \c+_i, \c+_i, half, one
.endm

# Turns w by an angle from Henyey and Greenstein's distribution, given random bits
# for that angle in u, which is overwritten, and for its azimuth. Scratch: 3n.
#
# With u from -1 to 1 and s = (u + g)/(1 + gu), the angle's cosine is s + g(1 - s^2)/2.
# Unlike the usual form, this one does not divide by g, which may be 0.
.macro scatter w, u, azimuth, t, n=1
	each \n, csflt \u+_i, \u+_i, 31
	each \n, cuflt \t+_i, \azimuth+_i, 32
	cos4_turns \t+2*\n, \t, cos_k, \t+\n, \n
	each \n, fma \t+_i, \u+_i, anisotropy, one
	each \n, fa \u+_i, \u+_i, anisotropy
	recip4	\t, \t, one, \t+\n, \n		# forward scattering needs the digits
	each \n, fm \u+_i, \u+_i, \t+_i
	each \n, fnms \t+_i, \u+_i, \u+_i, one
	each \n, fma \u+_i, \t+_i, half_g, \u+_i		# the cosine
	each \n, fnms \t+\n+_i, \w+_i, \w+_i, one
	each \n, fnms \t+_i, \u+_i, \u+_i, one
	each \n, fm \t+_i, \t+_i, \t+\n+_i
	each \n, fm \w+_i, \w+_i, \u+_i
	sqrt4_fast \t, \t, \t+\n, \n		# the product of the two sines
	each \n, fma \w+_i, \t+_i, \t+2*\n+_i, \w+_i
.endm

# rt = the byte offset of the bin for depth z, give or take 15, which a load ignores.
# The conversion saturates at a depth of 16, so that nothing lies past the last bin.
.macro bin_offset rt, z, n=1
	each \n, cfltu \rt+_i, \z+_i, 28
	each \n, rotmi \rt+_i, \rt+_i, -23
.endm
