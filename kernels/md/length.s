# Stage 5: the three squares are one product of vectors.
#
# No instruction adds across a vector, so their sum takes two rotations and two
# additions, which is no shorter than what they replace.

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

	fm	r2, d, d		# length
	rotqbyi	t, r2, 4
	rotqbyi	t+1, r2, 8
	fa	r2, r2, t
	fa	r2, r2, t+1
	next_pair r2
	store_scalars sum, result
	next_atom

within:
	to_scalars d, d
	force	r2, t
	each 3, fma sum+_i, r2, d+_i, sum+_i
	br	again
	end_function
