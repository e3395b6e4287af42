# Stage 3: no square root. With the antenna at r and the pixel at s, far nearer the centre,
#
#	|r - s| - |r|  is about  -<r, s> / |r|
#
# which takes the wave front for flat. Two instructions do the work of ten, and now
# the loads and stores set the pace.
#
# What is left out is about the square of the pixel's offset across the line of sight,
# over 2|r|. That is many wavelengths, but it changes little from pulse to pulse, so
# at first it only moves a target. Further from the centre it blurs it too.

	.include "sar.inc"

	.set	WAYS, 8

	registers 3, places, ranges, count, antenna, one, scale, t
	registers next_register, along_x, along_y, height_squared, centre
	register_arrays WAYS, x, y, range

	function find_ranges
	hbrr	next_round, round
	spread_antenna along_x, antenna
	recip4_constants one
	recip4	scale, centre, one, t
	il	t, 0
	fnms	along_x, along_x, scale, t	# -r / |r|
	fnms	along_y, along_y, scale, t
	each WAYS, lqd x+_i, 32*_i(places)

	.balign	8
round:	both "fm range+_i, x+_i, along_x",		"lqd y+_i, 32*_i+16(places)"
	ai	places, places, 32 * WAYS
	lnop					# keeps the next pair at an even address
	both "fma range+_i, y+_i, along_y, range+_i",	"lqd x+_i, 32*_i(places)"
	ai	count, count, -4 * WAYS
	each WAYS, stqd range+_i, 16*_i(ranges)
	ai	ranges, ranges, 16 * WAYS
next_round:
	brnz	count, round
	bi	$lr
	end_function
