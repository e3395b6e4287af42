# MILC's arithmetic on one site, as macros.
#
# A matrix is 3 rows of 3 complex numbers. A Wilson vector is 4 rows, its spins, of 3, its
# colours. A row takes ROW_FLOATS floats in memory: 6, or 8 with padding.
#
# A matrix acts on the four spins alike, so the spins go in the four words. A vector is
# then six registers: the real parts of the three colours, and their imaginary parts.

	.set	PADDED, ROW_FLOATS / 8
	.set	MATRIX_QUADS, (3 * ROW_FLOATS + 3) / 4	# that hold any of its numbers
	.set	IM, 3			# from a real part's register to the imaginary part's

	# Shuffle patterns. With words a b c d and e f g h:
	register_arrays 4, word		# a a a a, b b b b, ...
	register_arrays 2, half		# a b e f, and c d g h
	register_arrays 2, part		# a e c g, and b f d h
	registers next_register, first, astride, second	# a b c d, c d e f, and e f g h
	registers next_register, sigma_pattern, sigma_re_signs, sigma_im_signs, realign
	register_arrays 6, v, w
	.set	scratch, next_register
	register_arrays 8, quad		# a matrix or a vector, as it lies in memory
	register_arrays 3, re, im
	register_arrays MOST_INPUTS, input
	# su3_projector_w comes last, and takes over those.
	.set	next_register, scratch
	register_arrays 9, re_terms, im_terms
	register_arrays 12, pair

.macro su3_constants
	load_constant first, .long 0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f
	load_constant half, .long 0x00010203, 0x04050607, 0x10111213, 0x14151617
	load_constant part, .long 0x00010203, 0x10111213, 0x08090a0b, 0x18191a1b
	load_constant astride, .long 0x08090a0b, 0x0c0d0e0f, 0x10111213, 0x14151617
	ila	word, 0x00010203
	each 3, orbi word+1+_i, word, 4+4*_i
	orbi	second, first, 16
	orbi	half+1, half, 8
	orbi	part+1, part, 4
.endm

# Without padding, every other matrix starts at byte 8 of a quadword. This sets realign
# to astride for such an address, and else to another pattern.
.macro choose_pattern address, otherwise
	andi	realign, \address, 8
	ceqi	realign, realign, 8
	shufb	realign, realign, realign, word
	selb	realign, \otherwise, astride, realign
.endm

# Loads the matrix at an address into quad.
.macro load_matrix address
	each MATRIX_QUADS, lqd quad+_i, 16*_i(\address)
	.if	PADDED == 0
	choose_pattern \address, first
	each 4, shufb quad+_i, quad+_i, quad+_i+1, realign
	shufb	quad+4, quad+4, quad+4, realign
	.endif
.endm

# Stores a matrix from consecutive registers, and moves the address on. Without padding
# it shares a quadword with another. It keeps the end of the one before, and spoils the
# start of the one after, which is stored next. Overwrites v.
.macro store_matrix from, address
	.if	PADDED
	each MATRIX_QUADS, stqd \from+_i, 16*_i(\address)
	ai	\address, \address, LINE
	.else
	lqd	v, 0(\address)
	choose_pattern \address, second
	rotqbyi	v, v, 8
	each 4, shufb v+_i+1, \from+_i, \from+_i+1, realign
	shufb	v, v, \from, realign
	each MATRIX_QUADS, stqd v+_i, 16*_i(\address)
	ai	\address, \address, 72
	.endif
.endm

# rt = one colour of a spin and of the spin two further on: re, im, re, im.
.macro two_spins rt, spin, colour
	.set	.Lfloat, \spin * ROW_FLOATS + 2 * (\colour)
	shufb	\rt, quad+.Lfloat/4, quad+(.Lfloat+2*ROW_FLOATS)/4, half+(.Lfloat/2)%2
.endm

# Loads the Wilson vector at an address, turned so that the spins are in the words.
.macro load_vector to, address
	each ROW_FLOATS, lqd quad+_i, 16*_i(\address)
	each 3, two_spins re+_i, 0, _i
	each 3, two_spins im+_i, 1, _i
	each 3, shufb \to+_i, re+_i, im+_i, part
	each 3, shufb \to+IM+_i, re+_i, im+_i, part+1
.endm

# rt = one float of the matrix in quad, in all four words.
.macro spread rt, float
	shufb	\rt, quad+(\float)/4, quad+(\float)/4, word+(\float)%4
.endm

# out = the matrix in quad times the vector in. Its rows are "down" floats apart and its
# columns "across". plus and minus are fma and fnms, or the reverse to conjugate it.
#
# The six sums take turns, so none waits for its last multiply-add. The shuffles that
# spread the matrix's numbers pair with those, and cost nothing.
.macro matrix_times_vector out, in, down, across, plus, minus
	each 3, spread re+_i, _i*\down
	.irp	j, 0, 1, 2
	.balign	8
	.if	\j == 0
	each_pair 3, "fm \out+_i, re+_i, \in", "spread im+_i, _i*\down+1"
	each 3, fm \out+IM+_i, re+_i, \in+IM
	.else
	each_pair 3, "fma \out+_i, re+_i, \in+\j, \out+_i", "spread im+_i, _i*\down+\j*\across+1"
	each 3, fma \out+IM+_i, re+_i, \in+IM+\j, \out+IM+_i
	.endif
	.if	\j == 2
	each 3, \minus \out+_i, im+_i, \in+IM+\j, \out+_i
	.else
	.balign	8
	each_pair 3, "\minus \out+_i, im+_i, \in+IM+\j, \out+_i", "spread re+_i, _i*\down+(\j+1)*\across"
	.endif
	each 3, \plus \out+IM+_i, im+_i, \in+\j, \out+IM+_i
	.endr
.endm

# out = the matrix at an address, times in.
.macro mult_mat_wilson_vec address, in, out
	load_matrix \address
	matrix_times_vector \out, \in, ROW_FLOATS, 2, fma, fnms
.endm

# The same with the matrix's adjoint: transposed and conjugated.
.macro mult_adj_mat_wilson_vec address, in, out
	load_matrix \address
	matrix_times_vector \out, \in, 2, ROW_FLOATS, fnms, fma
.endm

# out = sigma times in. Each spin is another one times 1, i, -1 or -i, so there is
# nothing to multiply: a shuffle picks the parts, and xor flips their signs.
.macro mult_sigma_mu_nu in, out
	each 3, shufb \out+_i, \in+_i, \in+IM+_i, sigma_pattern
	each 3, shufb \out+IM+_i, \in+IM+_i, \in+_i, sigma_pattern
	each 3, xor \out+_i, \out+_i, sigma_re_signs
	each 3, xor \out+IM+_i, \out+IM+_i, sigma_im_signs
.endm

# The matrix of a[i] times the conjugate of b[j], summed over the spins. It is left in
# the registers from re_terms, as it will lie in memory.
.macro su3_projector_w a, b
	each 9, fm re_terms+_i, \a+_i/3, \b+_i%3
	each 9, fm im_terms+_i, \a+IM+_i/3, \b+_i%3
	each 9, fma re_terms+_i, \a+IM+_i/3, \b+IM+_i%3, re_terms+_i
	each 9, fnms im_terms+_i, \a+_i/3, \b+IM+_i%3, im_terms+_i
	# Sums across words take two rounds. The first leaves re, im, re, im for each element,
	# in the register of pair that has its position in memory. The gaps are zeros.
	.if	PADDED
	each 3, il pair+4*_i+3, 0
	.else
	il	pair+9, 0
	.endif
	each 9, shufb pair+_i+_i/3*PADDED, re_terms+_i, im_terms+_i, part
	each 9, shufb im_terms+_i, re_terms+_i, im_terms+_i, part+1
	each 9, fa pair+_i+_i/3*PADDED, pair+_i+_i/3*PADDED, im_terms+_i
	# The second joins two elements in a quadword.
	each MATRIX_QUADS, shufb re_terms+_i, pair+2*_i, pair+2*_i+1, half
	each MATRIX_QUADS, shufb im_terms+_i, pair+2*_i, pair+2*_i+1, half+1
	each MATRIX_QUADS, fa re_terms+_i, re_terms+_i, im_terms+_i
.endm
