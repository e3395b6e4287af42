# Stage 2: the ranges of 32 pixels at a time. The other loop is unrolled in project.s.
#
# Eight copies of each instruction in a row fill the time that the next would wait.
# A vector then costs little more than its 10 instructions of the even pipe, 5 of which
# are the square root. The loads for the next round, and the stores, pair with those.

	.include "sar.inc"

	.set	WAYS, 8

	registers 3, places, ranges, count, antenna, half
	registers next_register, antenna_x, antenna_y, height_squared, centre
	register_arrays WAYS, x, y, square, range
	register_arrays 2*WAYS, t

	function find_ranges
	hbrr	next_round, round
	spread_antenna antenna_x, antenna
	sqrt4_constants half
	each WAYS, lqd x+_i, 32*_i(places)
	each WAYS, lqd y+_i, 32*_i+16(places)
	each WAYS, fs x+_i, x+_i, antenna_x

	.balign	8
round:	ai	places, places, 32 * WAYS
	ai	count, count, -4 * WAYS
	each WAYS, fs y+_i, y+_i, antenna_y
	both "fma square+_i, x+_i, x+_i, height_squared",	"lqd x+_i, 32*_i(places)"
	both "fma square+_i, y+_i, y+_i, square+_i",		"lqd y+_i, 32*_i+16(places)"
	sqrt4	range, square, half, t, WAYS
	each WAYS, fs range+_i, range+_i, centre
	both "fs x+_i, x+_i, antenna_x",			"stqd range+_i, 16*_i(ranges)"
	ai	ranges, ranges, 16 * WAYS
next_round:
	brnz	count, round
	bi	$lr
	end_function
