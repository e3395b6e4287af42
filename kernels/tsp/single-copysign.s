# Stage 2: single precision, with arithmetic in place of the tests:
#
#	return (int)copysignf(1, a - b);
#
# It is a chain of 6 + 2 + 7 cycles, where a comparison took 2.

	.set	GENE_BYTES, 4
	.include "tsp.inc"

	registers 3, a, b, one, sign

# int compare(qword a, qword b)
	function compare
	fs	a, a, b
	ilhu	one, 0x3f80
	copysign4_constants sign
	copysign4 a, one, a, sign
	cflts	$3, a, 0
	bi	$lr
	end_function
