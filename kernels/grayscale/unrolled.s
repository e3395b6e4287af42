# Stage 3: eight quadwords at a time, with both pipes at work.
#
# The instructions are those of simd.s. Eight copies of each in a row fill the time
# that the next would wait. Of a quadword's 14, the 8 of arithmetic go to the even
# pipe, and the 6 that move data can issue beside them in the odd pipe.
#
# But the work starts and ends with moves, which have no arithmetic of their own to
# go beside. So a round also stores the round before, and loads the round after.

	.include "grayscale.inc"

	.set	WAYS, 8
	.set	ROUND_BYTES, 16 * WAYS

	registers 3, pixels, bytes, last, behind, ahead, done
	registers next_register, red_weight, green_weight, blue_weight, half
	registers next_register, reds, greens, blues, spread, alphas
	register_arrays WAYS, quad, old, red, green, blue, gray

# WAYS cycles, with an instruction for each pipe in each.
.macro both even, odd
	each_pair WAYS, "\even", "\odd"
.endm

	function convert
	hbrr	next_round, round
	load_weights red_weight
	load_patterns reds
	a	last, pixels, bytes
	ai	last, last, -ROUND_BYTES
	each WAYS, lqd quad+_i, 16*_i(pixels)
	each WAYS, shufb red+_i, quad+_i, quad+_i, reds
	# The first round has none before it. It stores these zeros over its own pixels,
	# which are safe in quad by now.
	each WAYS, il gray+_i, 0
	each WAYS, lr old+_i, quad+_i
	lr	behind, pixels

	.balign	8
round:	ceq	done, pixels, last
	ai	ahead, pixels, ROUND_BYTES
	both "cuflt red+_i, red+_i, 0",			"shufb green+_i, quad+_i, quad+_i, greens"
	both "cuflt green+_i, green+_i, 0",		"shufb gray+_i, gray+_i, gray+_i, spread"
	both "selb old+_i, gray+_i, old+_i, alphas",	"shufb blue+_i, quad+_i, quad+_i, blues"
	both "cuflt blue+_i, blue+_i, 0",		"stqd old+_i, 16*_i(behind)"
	selb	ahead, ahead, pixels, done		# what lies past the end may be a DMA's
	lr	behind, pixels
	both "fma gray+_i, red+_i, red_weight, half",	"rotqbyi old+_i, quad+_i, 0"	# a copy, by the odd pipe
	both "fma gray+_i, green+_i, green_weight, gray+_i", "lqd quad+_i, 16*_i(ahead)"
	both "fma gray+_i, blue+_i, blue_weight, gray+_i", "shufb red+_i, quad+_i, quad+_i, reds"
	each WAYS, cfltu gray+_i, gray+_i, 0
	lr	pixels, ahead
next_round:
	brz	done, round

	each WAYS, shufb gray+_i, gray+_i, gray+_i, spread
	each WAYS, selb old+_i, gray+_i, old+_i, alphas
	each WAYS, stqd old+_i, 16*_i(behind)
	bi	$lr
	end_function
