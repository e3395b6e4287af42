# Stage 4: double precision, with one subtraction in place of the tests:
#
#	return (int)copysign(1, a - b);
#
# No instruction makes an integer of a double. But its sign is where a float has
# it, so the sign is copied straight to a float's 1.

	.set	GENE_BYTES, 8
	.include "tsp.inc"

	registers 3, a, b, one, sign

# int compare(qword a, qword b)
	function compare
	dfs	a, a, b
	ilhu	one, 0x3f80
	copysign4_constants sign
	copysign4 a, one, a, sign
	cflts	$3, a, 0
	bi	$lr
	end_function
