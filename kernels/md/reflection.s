# Stage 3: with no branches left in it, reflection is done for all three axes at once.
#
# That is a third of the instructions. But the scalar ones ran in each other's
# shadow, and the chain from first to last is hardly shorter.

	.include "md.inc"

	function accelerate
	begin_atoms
	to_scalars here, here		# which leaves the vector in the first
	begin_pair

	fs	d, here, there		# reflection
	fcmgt	far, d, half_box
	copysign4 t, box, d, sign
	and	t, t, far
	fa	there, there, t

	to_scalars there, there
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
