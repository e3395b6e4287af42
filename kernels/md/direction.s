# Stage 4: the direction is one subtraction of vectors, which is then taken apart.

	.include "md.inc"

	function accelerate
	begin_atoms
	begin_pair

	fs	d, here, there		# reflection
	fcmgt	far, d, half_box
	copysign4 t, box, d, sign
	and	t, t, far
	fa	there, there, t

	fs	d, here, there		# direction

	to_scalars d, d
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
