# Stage 2: four columns at a time. a[i] is copied to every word, and the rest are
# whole quadwords, which need no rotation and no shuffle.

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
	splat	x, x
	lr	b_at, b
	il	columns, TILE
each_column:
	lqd	y, 0(b_at)
	lqd	sum, 0(at)
	ai	columns, columns, -4
	ai	b_at, b_at, 16
	fma	sum, x, y, sum
	stqd	sum, 0(at)
	ai	at, at, 16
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
