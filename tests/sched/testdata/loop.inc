# Each loop is kernel(n, x, y, z): a count, and three arrays that do not overlap.
# The other registers start with any values, which serve as its constants.

	.include "math.inc"

	registers 3, n, x, y, z, i, end, done, sum
	register_arrays 16, t, k

	.text
	.balign	8
