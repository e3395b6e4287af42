# Stage 2: arithmetic takes the place of the tests:
#
#	there += copysignf(box, d) & (fabsf(d) > box/2);
#
# Every pair now pays for it, but none misses a branch.

	.include "md.inc"

	function accelerate
	begin_atoms
	to_scalars here, here
	begin_pair
	to_scalars there, there

	each 3, fs d+_i, here+_i, there+_i	# reflection
	each 3, fcmgt far+_i, d+_i, half_box
	each 3, selb t+_i, box, d+_i, sign
	each 3, and t+_i, t+_i, far+_i
	each 3, fa there+_i, there+_i, t+_i

	each 3, fs d+_i, here+_i, there+_i	# direction

	fm	r2, d, d		# length
	fma	r2, d+1, d+1, r2
	fma	r2, d+2, d+2, r2
	next_pair r2
	store_scalars sum, result
	next_atom

within:
	force	r2, t
	each 3, fma sum+_i, r2, d+_i, sum+_i
	br	again
	end_function
