# Stage 4: the true range again, in double precision.
#
# The phase turns once in every 15 mm of range. At 1 km a single has steps of 0.06 mm,
# a fortieth of a radian, and the steps grow with the distance. Only the distance is
# that large: once the centre's is taken off, a single holds the rest.
#
# A vector now has two numbers, the root needs conversions to reach its estimate, which
# is single, and on the original Cell each instruction of double precision stops both
# pipes for 6 more cycles.

	.include "sar.inc"
	.include "double.inc"

	.set	WAYS, 8			# blocks of four pixels
	.set	VECTORS, 2 * WAYS	# their words 0 and 2, and then their words 1 and 3

	registers 3, places, ranges, count, antenna, half, merge
	registers next_register, antenna_x, antenna_y, height_squared, centre
	register_arrays VECTORS, square, range, x, y
	.set	t, x			# the root's scratch is x and y, which are free by then

# Converts the WAYS vectors of singles at v + WAYS to VECTORS vectors of doubles at v.
.macro widen v
	both "fesd \v+_i, \v+WAYS+_i",	"rotqbyi \v+WAYS+_i, \v+WAYS+_i, 4"
	each WAYS, fesd \v+WAYS+_i, \v+WAYS+_i
.endm

	function find_ranges
	spread_antenna antenna_x, antenna
	each 4, fesd antenna_x+_i, antenna_x+_i
	sqrt4_constants half
	load_words merge, 0, 4, 2, 6

	.balign	8
round:	both "lr square+_i, height_squared",		"lqd x+WAYS+_i, 32*_i(places)"
	both "lr square+WAYS+_i, height_squared",	"lqd y+WAYS+_i, 32*_i+16(places)"
	widen	x
	widen	y
	each VECTORS, dfs x+_i, x+_i, antenna_x
	each VECTORS, dfs y+_i, y+_i, antenna_y
	each VECTORS, dfma square+_i, x+_i, x+_i
	each VECTORS, dfma square+_i, y+_i, y+_i
	sqrtd2	range, square, half, t, VECTORS, steps=1	# 43 bits
	ai	places, places, 32 * WAYS
	hbrr	next_round, round		# a hint reaches only 255 instructions
	each VECTORS, dfs range+_i, range+_i, centre
	each VECTORS, frds range+_i, range+_i
	ai	count, count, -4 * WAYS
	each WAYS, shufb range+_i, range+_i, range+WAYS+_i, merge
	each WAYS, stqd range+_i, 16*_i(ranges)
	ai	ranges, ranges, 16 * WAYS
next_round:
	brnz	count, round
	bi	$lr
	end_function
