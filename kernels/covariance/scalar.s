# Stage 1: three loops, a number at a time:
#
#	for each pixel, for i, for j:  sums[i][j] += a[i] * b[j];
#
# One product takes a dozen instructions, since every scalar must be rotated out
# of its quadword, and the sum shuffled back in.

	.include "covariance.inc"

	registers 3, a, b, pixels, row_bytes, at, a_at, b_at, rows, columns, x, y, sum

	function accumulate
	hbrr	again, each_column
each_pixel:
	ila	at, sums
	lr	a_at, a
	il	rows, TILE
each_row:
	load_scalar x, a_at
	lr	b_at, b
	il	columns, TILE
each_column:
	load_scalar y, b_at
	load_scalar sum, at
	fma	sum, x, y, sum
	store_scalar sum, at
	ai	columns, columns, -1
	ai	b_at, b_at, 4
	ai	at, at, 4
again:
	brnz	columns, each_column
	ai	rows, rows, -1
	ai	a_at, a_at, 4
	brnz	rows, each_row
	ai	pixels, pixels, -1
	a	a, a, row_bytes
	a	b, b, row_bytes
	brnz	pixels, each_pixel
	bi	$lr
	end_function
