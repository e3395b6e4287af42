# Stage 1: scalar code, with a test for each axis:
#
#	if (fabsf(d) > box/2) there += d > 0 ? box : -box;
#
# A quarter of the tests succeed, and each of those misses two or three branches.

	.include "md.inc"

	function accelerate
	begin_atoms
	to_scalars here, here
	begin_pair
	to_scalars there, there

	each 3, fs d+_i, here+_i, there+_i	# reflection
	each 3, fcmgt far+_i, d+_i, half_box
	.irp	axis, 0, 1, 2
	brnz	far+\axis, reflect_\axis
reflected_\axis:
	.endr

	each 3, fs d+_i, here+_i, there+_i	# direction

	fm	r2, d, d		# length
	fma	r2, d+1, d+1, r2
	fma	r2, d+2, d+2, r2
	next_pair r2
	store_scalars sum, result
	next_atom

	.irp	axis, 0, 1, 2
reflect_\axis:
	cgti	t, d+\axis, 0
	brz	t, 1f
	fa	there+\axis, there+\axis, box
	br	reflected_\axis
1:	fs	there+\axis, there+\axis, box
	br	reflected_\axis
	.endr

within:
	force	r2, t
	each 3, fma sum+_i, r2, d+_i, sum+_i
	br	again
	end_function
