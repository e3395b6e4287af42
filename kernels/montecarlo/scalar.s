# Stage 1: one photon at a time, as one would write it in C.
#
# Nearly every instruction waits for the one before, and the three other words of
# each register compute nothing of use.

	.include "photon.inc"

	.global	batch
	.set	batch, PHOTONS_A_WORD

	.section .bss
	.balign	16
tally:	.space	16 * TOTALS		# integers, in word 0

	.set	photons, 3
	registers next_register, z, w, weight, x, bits, at, base, reflected, gambled
	register_arrays 4, state, t

	function simulate
	hbrr	again, step
	photon_constants
	each 4, lqr state+_i, job_streams+16*_i
	ila	base, tally
	il	reflected, 0
	il	gambled, 0

launch:
	il	z, 0
	lr	w, one
	lr	weight, launch_weight
step:
	uniform4 x, state, t
	move	z, w, x, t
	rotmai	x, z, -31
	brnz	x, surface
inside:
	fm	x, weight, absorbed
	bin_offset at, z
	fs	weight, weight, x
	cfltu	x, x, FRACTION
	lqx	t, base, at
	a	t, t, x
	stqx	t, base, at

	random4	x, state, t
	random4	bits, state, t
	scatter	w, x, bits, t
	fcgt	x, weight, faint
again:
	brnz	x, step

	# Roulette: one faint photon in 8 goes on with 8 times the weight. The azimuth
	# hardly depends on the low half of its bits, so that can decide.
	shli	bits, bits, 16
	clgt	bits, chance, bits
	fm	x, weight, boost
	and	x, x, bits
	fs	t, x, weight
	lr	weight, x
	cflts	t, t, FRACTION
	a	gambled, gambled, t
	brnz	weight, step
	ai	photons, photons, -1
	brnz	photons, launch

	each 4, stqr state+_i, job_streams+16*_i
	stqr	reflected, tally + 16 * REFLECTED
	stqr	gambled, tally + 16 * GAMBLED
	il	at, 16 * TOTALS
	il	z, 0
	fsmbi	bits, 0xf000
	ila	w, totals
add_to_totals:
	ai	at, at, -16
	lqx	x, base, at
	stqx	z, base, at
	lqx	t, w, at
	and	x, x, bits
	csflt	x, x, FRACTION
	fa	t, t, x
	stqx	t, w, at
	brnz	at, add_to_totals
	bi	$lr

	# The photon has crossed the surface. Some of it leaves, and the rest is mirrored.
surface:
	refract	x, w
	cgti	t, x, 0			# as an integer, a float has the same sign
	brz	t, mirror
	transmit x, w, t
	fm	x, x, weight
	fs	weight, weight, x
	cfltu	x, x, FRACTION
	a	reflected, reflected, x
mirror:
	ilhu	x, 0x8000
	xor	z, z, x
	xor	w, w, x
	br	inside
	end_function
