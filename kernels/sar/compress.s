# Range compression, which every stage shares: from an echo, sampled by frequency, to
# a profile, sampled by range.
#
# That is an inverse Fourier transform. With zeros around the echo to make it four
# times as long, the bins are so close that a straight line between them will do.
# It is done once a pulse, not once a pulse and pixel, so plain code is enough.

	.include "sar.inc"
	.include "dma.inc"

	.set	SIGNAL_BYTES, 8 * BINS
	.set	HALF_ECHO_BYTES, 8 * SAMPLES / 2

	.section .bss
	.balign	128
signal:		.space SIGNAL_BYTES
scratch:	.space SIGNAL_BYTES
table:		.space 4 * BINS

	registers 80, pulse, profile, tag	# these survive calls
	.set	SAVED, next_register - 80
	registers 3, bins, address, ea, bytes, offset, left, mask, zero, next_re, next_im, one_on
	registers next_register, re, im, re_step, im_step
	register_arrays 4, t
	register_arrays 2, transpose_k

# compress(first, profile): does every job_spes-th pulse from first on, by way of a buffer for a profile.
	function compress
	push_frame SAVED
	lr	pulse, $3
	lr	profile, $4
	il	tag, 0
	ila	$3, table
	il	$4, BINS
	load_floats 5, 1			# the inverse transform
	brsl	$lr, fft_table

each_pulse:
	lqr	left, job + JOB_PULSES
	clgt	left, left, pulse
	brz	left, finished

	hbrr	next_zeros, zeros
	ila	address, signal + HALF_ECHO_BYTES
	il	left, SIGNAL_BYTES - 2 * HALF_ECHO_BYTES
	il	zero, 0
zeros:	ai	left, left, -128
	each 8, stqd zero, 16*_i(address)
	ai	address, address, 128
next_zeros:
	brnz	left, zeros

	# Frequencies below the carrier count as negative, and a transform has those at its end.
	il	bytes, HALF_ECHO_BYTES
	mpyu	offset, pulse, bytes
	shli	offset, offset, 1
	lqr	ea, job + JOB_ECHOES
	ea_add	ea, ea, offset
	dma_get	address, ea, bytes, tag
	ea_add	ea, ea, bytes
	ila	address, signal
	dma_get	address, ea, bytes, tag
	dma_wait tag				# and for the last profile to leave

	ila	$3, signal
	ila	$4, scratch
	ila	$5, table
	il	$6, BINS
	brsl	$lr, fft			# bins = the result

	hbrr	next_block, each_block
	transpose_constants transpose_k
	load_words one_on, 1, 2, 3, 4
	il	mask, SIGNAL_BYTES - 1
	il	offset, 0
	lr	address, profile
	lqd	next_re, 0(bins)
	lqd	next_im, 16(bins)
each_block:
	lr	re, next_re
	lr	im, next_im
	ai	offset, offset, 32
	and	offset, offset, mask		# the first bin follows the last
	a	t, bins, offset
	lqd	next_re, 0(t)
	lqd	next_im, 16(t)
	shufb	re_step, re, next_re, one_on
	shufb	im_step, im, next_im, one_on
	fs	re_step, re_step, re
	fs	im_step, im_step, im
	transpose re, transpose_k, t
	each 4, stqd re+_i, 16*_i(address)
	ai	address, address, 64
next_block:
	brnz	offset, each_block

	il	bytes, PROFILE_BYTES
	mpyu	offset, pulse, bytes
	lqr	ea, job + JOB_PROFILES
	ea_add	ea, ea, offset
	dma_put	profile, ea, bytes, tag
	lqr	left, job + JOB_SPES
	a	pulse, pulse, left
	br	each_pulse

finished:
	dma_wait tag
	pop_frame SAVED
	bi	$lr
	end_function
