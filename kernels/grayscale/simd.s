# Stage 2: four pixels at a time, with shuffles and a select.
#
# The colours of a quadword lie mixed, and the arithmetic wants one colour to a
# vector. One shuffle sorts out and widens each, in place of a shift and a mask.
# Another spreads the answers, and a select keeps the alpha bytes as they were.
# Whole quadwords need no rotation and no insertion.

	.include "grayscale.inc"

	registers 3, pixels, left, quad, red, green, blue, gray
	registers next_register, red_weight, green_weight, blue_weight, half
	registers next_register, reds, greens, blues, spread, alphas

	function convert
	hbrr	next_quad, each_quad
	load_weights red_weight
	load_patterns reds

each_quad:
	lqd	quad, 0(pixels)
	shufb	red, quad, quad, reds
	shufb	green, quad, quad, greens
	shufb	blue, quad, quad, blues

	cuflt	red, red, 0
	cuflt	green, green, 0
	cuflt	blue, blue, 0
	fma	gray, red, red_weight, half
	fma	gray, green, green_weight, gray
	fma	gray, blue, blue_weight, gray
	cfltu	gray, gray, 0

	shufb	gray, gray, gray, spread
	selb	quad, gray, quad, alphas
	stqd	quad, 0(pixels)

	ai	left, left, -16
	ai	pixels, pixels, 16
next_quad:
	brnz	left, each_quad
	bi	$lr
	end_function
