# The magnitude of $3 with the sign of $4: one select, by a mask of the sign bits.

	.include "double.inc"
	.global	copysignf, copysignf4, copysign, copysignd2

	registers 3, x, y, sign

# float copysignf(float x, float y), and the same for vectors.
	function copysignf4
copysignf:
	copysign4_constants sign
	copysign4 x, x, y, sign
	bi	$lr
	end_function

# double copysign(double x, double y), and the same for vectors.
	function copysignd2
copysign:
	copysignd2_constants sign
	copysignd2 x, x, y, sign
	bi	$lr
	end_function
