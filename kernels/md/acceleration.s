# Stage 6, the paper's last: the acceleration is summed as a vector.
#
# Few pairs are within the cutoff, so this can hardly matter.

	.include "md.inc"

	registers next_register, word_0

	function accelerate
	begin_atoms
	ila	word_0, 0x10203		# the shuffle that copies word 0 to all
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
	stqd	sum, 0(result)
	next_atom

within:
	shufb	r2, r2, r2, word_0
	force	r2, t
	fma	sum, r2, d, sum
	br	again
	end_function
