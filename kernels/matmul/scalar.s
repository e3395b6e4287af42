# Stage 1: the three loops of the textbook, one number at a time.
#
# The SPU loads and stores only whole quadwords. So each number is rotated into
# the preferred slot after its load, and shuffled into its quadword before its store.

	.include "tile.inc"

	registers 3, a, b, c, rows, columns, terms, in_a, in_b, column, x, y, sum, quad, insert

	function multiply_tile
	il	rows, SIDE
row:	lr	column, b
	il	columns, SIDE

number:	lqd	quad, 0(c)
	rotqby	sum, quad, c
	lr	in_a, a
	lr	in_b, column
	il	terms, SIDE

term:	lqd	x, 0(in_a)
	lqd	y, 0(in_b)
	rotqby	x, x, in_a
	rotqby	y, y, in_b
	fma	sum, x, y, sum
	ai	in_a, in_a, NUMBER_BYTES
	ai	in_b, in_b, ROW_BYTES
	ai	terms, terms, -1
	brnz	terms, term

	cwd	insert, 0(c)
	shufb	quad, sum, quad, insert
	stqd	quad, 0(c)
	ai	c, c, NUMBER_BYTES
	ai	column, column, NUMBER_BYTES
	ai	columns, columns, -1
	brnz	columns, number

	ai	a, a, ROW_BYTES
	ai	rows, rows, -1
	brnz	rows, row
	bi	$lr
	end_function
