# Stage 2: four neighbouring numbers of c at once.
#
# They all need the same number of a, so it is copied to the four words. The
# numbers of b and c now come as whole quadwords, with nothing to rotate or insert.
# A hint removes the missed branch that cost stage 1 half its time.

	.include "tile.inc"

	registers 3, a, b, c, rows, columns, terms, in_a, in_b, column, x, y, sum, first_word

	function multiply_tile
	ila	first_word, 0x00010203
	il	rows, SIDE
	hbrr	next_term, term
row:	lr	column, b
	il	columns, SIDE / LANES

quad:	lqd	sum, 0(c)
	lr	in_a, a
	lr	in_b, column
	il	terms, SIDE

term:	lqd	x, 0(in_a)
	lqd	y, 0(in_b)
	rotqby	x, x, in_a
	shufb	x, x, x, first_word
	fma	sum, x, y, sum
	ai	in_a, in_a, NUMBER_BYTES
	ai	in_b, in_b, ROW_BYTES
	ai	terms, terms, -1
next_term:
	brnz	terms, term

	stqd	sum, 0(c)
	ai	c, c, 16
	ai	column, column, 16
	ai	columns, columns, -1
	brnz	columns, quad

	ai	a, a, ROW_BYTES
	ai	rows, rows, -1
	brnz	rows, row
	bi	$lr
	end_function
