# Stage 3: a whole row of c in 16 registers.
#
# One number of a now serves 16 multiply-adds, and they do not wait for one another.
# What is left to lose: loading and computing take turns, so one pipe is always idle.

	.include "tile.inc"

	.set	QUADS, SIDE / LANES
	registers 3, a, b, c, rows, terms, in_b, x, first_word
	register_arrays QUADS, sum, y

	function multiply_tile
	ila	first_word, 0x00010203
	il	rows, SIDE
	hbrr	next_term, term
row:	each	QUADS, lqd sum+_i, 16*_i(c)
	lr	in_b, b
	il	terms, SIDE

term:	lqd	x, 0(a)
	each	QUADS, lqd y+_i, 16*_i(in_b)
	rotqby	x, x, a
	shufb	x, x, x, first_word
	ai	a, a, NUMBER_BYTES
	ai	in_b, in_b, ROW_BYTES
	ai	terms, terms, -1
	each	QUADS, fma sum+_i, x, y+_i, sum+_i
next_term:
	brnz	terms, term

	each	QUADS, stqd sum+_i, 16*_i(c)
	ai	c, c, ROW_BYTES
	ai	rows, rows, -1
	brnz	rows, row
	bi	$lr
	end_function
