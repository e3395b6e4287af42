# Stage 2: 24 photons at a time, four to a vector and six vectors interleaved.
#
# The photons of a vector cannot take different branches. So every step does all
# that any photon might need, and masks say where the results count: Fresnel's
# equations, roulette, and the launch of a new photon in the place of a dead one.
# That is half as many instructions again, but each serves four photons and none waits.
#
# The stages on several SPEs run this same program, each with its own random streams.

	.include "photon.inc"

	.set	WAYS, 6
	.set	LANES, 4 * WAYS
	.global	batch
	.set	batch, LANES * PHOTONS_A_WORD

	# Two photons may land in one bin in the same step, so each lane has its own bins.
	# The bins are quadwords, and a whole vector of deposits is added to each: only the
	# lane's own word means anything, but it needs no shuffles.
	.set	LANE_BYTES, 16 * BINS
	.section .bss
	.balign	16
tally:	.space	LANES * LANE_BYTES
	.set	middle, tally + LANES * LANE_BYTES / 2	# from which a load's offset reaches them all

	.set	photons, 3
	.set	alive, 4
	registers next_register, base, sign
	register_arrays 12, state
	register_arrays WAYS, z, w, weight, quota, reflected, gambled
	register_arrays WAYS, x, bits, t, u, v, y	# scratch; t to y serve as one array too

# The integer instructions of the generator are quick, so three states keep it busy.
.macro draw rt
	random4	\rt, state, t, 3
	random4	\rt+3, state, t, 3
.endm

# Adds the deposits in x to the bins of one word's lanes, whose addresses are in
# word 0 of at, and rotates the next word's into next. All that is for the odd pipe but
# the sum, so two statements of other work go beside it.
.macro tally_word word, at, next, first, second
	each_pair WAYS, "\first", "lqd t+_i, (4*_i+\word-LANES/2)*LANE_BYTES(\at+_i)"
	each_pair WAYS, "a t+_i, t+_i, x+_i", "rotqbyi \next+_i, \at+_i, 4"
	each_pair WAYS, "\second", "stqd t+_i, (4*_i+\word-LANES/2)*LANE_BYTES(\at+_i)"
.endm

	function simulate
	push_frame next_register - 80
	photon_constants
	each 12, lqr state+_i, job_streams+16*_i
	ila	base, middle
	copysign4_constants sign

	# Lane j is to launch (photons + j)/LANES, rounded down. All start with a dead photon.
	load_constant x, .float 0.5, 1.5, 2.5, 3.5
	load_floats u, 0.0416666667, 4
	splat	photons, photons
	cuflt	photons, photons, 0
	fa	x, x, photons
	each WAYS-1, fa x+_i+1, x+_i, u+1
	each WAYS, fm x+_i, x+_i, u
	each WAYS, cfltu quota+_i, x+_i, 0
	each 3*WAYS, il z+_i, 0
	each 2*WAYS, il reflected+_i, 0

	.balign	8
step:
	draw	x
	each WAYS, cuflt x+_i, x+_i, 32
	move	z, w, x, t, WAYS

	# The surface. Light leaves where z is negative and there is a refracted ray.
	refract	x, w, WAYS
	each WAYS, andc bits+_i, z+_i, x+_i
	transmit x, w, t, WAYS
	each WAYS, cgti bits+_i, bits+_i, -1
	each WAYS, fm x+_i, x+_i, weight+_i
	each WAYS, andc x+_i, x+_i, bits+_i
	each WAYS, fs weight+_i, weight+_i, x+_i
	each WAYS, cfltu x+_i, x+_i, FRACTION
	each WAYS, and t+_i, z+_i, sign
	each WAYS, xor z+_i, z+_i, t+_i
	each WAYS, xor w+_i, w+_i, t+_i
	each WAYS, a reflected+_i, reflected+_i, x+_i

	draw	x
	draw	bits
	scatter	w, x, bits, t, WAYS

	each WAYS, fm x+_i, weight+_i, absorbed
	each WAYS, fs weight+_i, weight+_i, x+_i
	bin_offset u, z, WAYS
	each WAYS, cfltu x+_i, x+_i, FRACTION
	each WAYS, a u+_i, u+_i, base

	# Roulette, as in scalar.s, beside the tally. y becomes the new weight.
	hbrr	again, step
	.balign	8
	tally_word 0, u, v, "shli bits+_i, bits+_i, 16", "clgt bits+_i, chance, bits+_i"
	tally_word 1, v, u, "fm y+_i, weight+_i, boost", "and y+_i, y+_i, bits+_i"
	tally_word 2, u, v, "fcgt bits+_i, weight+_i, faint", "selb y+_i, y+_i, weight+_i, bits+_i"
	tally_word 3, v, u, "fs weight+_i, y+_i, weight+_i", "cflts weight+_i, weight+_i, FRACTION"

	# A new photon, where the weight is 0 and the quota is not.
	each WAYS, ceqi bits+_i, y+_i, 0
	each WAYS, a gambled+_i, gambled+_i, weight+_i
	each WAYS, cgti x+_i, quota+_i, 0
	each WAYS, and bits+_i, bits+_i, x+_i
	each WAYS, selb weight+_i, y+_i, launch_weight, bits+_i
	each 3, or x+_i, weight+2*_i, weight+2*_i+1
	each WAYS, a quota+_i, quota+_i, bits+_i	# a mask is -1
	or	alive, x, x+1
	each WAYS, andc z+_i, z+_i, bits+_i
	or	alive, alive, x+2
	each 2, selb w+_i, w+_i, one, bits+_i
	orx	alive, alive
	each WAYS-2, selb w+2+_i, w+2+_i, one, bits+2+_i
again:
	brnz	alive, step

	each 12, stqr state+_i, job_streams+16*_i
	each 2, lqr x+_i, totals+16*(REFLECTED+_i)
	each 2*WAYS, csflt reflected+_i, reflected+_i, FRACTION
	each WAYS, fa x, x, reflected+_i
	each WAYS, fa x+1, x+1, gambled+_i
	each 2, stqr x+_i, totals+16*(REFLECTED+_i)

	# For each bin, take every lane's own word, and clear it.
	each 4, fsmbi v+_i, 0xf000>>(4*_i)
	il	y, 0
	il	bits, BINS
	ila	u, totals
add_to_totals:
	lqd	x, 0(u)
	.set	way, 0
	.rept	WAYS
	each 4, lqd t+_i, (4*way+_i-LANES/2)*LANE_BYTES(base)
	each 4, stqd y, (4*way+_i-LANES/2)*LANE_BYTES(base)
	each 3, selb t, t, t+1+_i, v+1+_i
	cuflt	t, t, FRACTION
	fa	x, x, t
	.set	way, way + 1
	.endr
	ai	bits, bits, -1
	ai	base, base, 16
	stqd	x, 0(u)
	ai	u, u, 16
	brnz	bits, add_to_totals
	pop_frame next_register - 80
	bi	$lr
	end_function
