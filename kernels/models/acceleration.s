# Computation acceleration: the SPEs do it all, and the host only starts them.
#
# They work out a softmax, exp(x[i]) / sum(exp(x)). The host has divided x among them by
# hand. Each takes the exponentials of its share, and then needs the sum over all the
# shares, which they pass from mailbox to mailbox in a ring. Then each scales its share.

	.include "models.inc"
	.include "math.inc"
	.include "stream.inc"

	.set	CHUNK, 4096
	.set	WAYS, 8			# a share is whole groups of this many vectors

	job_fields shares, spes
	buffer	share, 48		# this SPE's: the addresses of x and y, and the bytes
	buffer	message, 16
	buffer	buffers, 2 * CHUNK

	registers 3, number, address, data, size, tag, left, in, out, at, next, total, scale
	register_arrays WAYS, x, sum
	register_arrays 2*WAYS, t
	register_arrays 11, k

# Sends total to the next SPE.
.macro pass_on
	ila	at, message
	il	tag, 2
	dma_send_word next, total, at, tag
	dma_wait tag
.endm

	begin_main
	lqr	address, job_shares
	mpyui	at, number, 48
	ea_add	address, address, at
	copy_now MFC_GET_CMD, share, address, 48

	exp4_constants k
	each WAYS, il sum+_i, 0
	lqr	in, share
	lqr	out, share + 16
	lqr	left, share + 32
	stream_begin data, size, tag, left, buffers, CHUNK, in, out
	hbrr	next_exponentials, exponentials
	a	address, data, size
	lr	at, data
exponentials:
	each WAYS, lqd x+_i, 16*_i(at)
	exp4	x, x, k, t, WAYS
	ai	at, at, 16 * WAYS
	clgt	t, address, at
	.balign	8
	each_pair WAYS, "fa sum+_i, sum+_i, x+_i", "stqd x+_i, 16*(_i-WAYS)(at)"
next_exponentials:
	brnz	t, exponentials
	stream_end
	each WAYS/2, fa sum+_i, sum+_i, sum+WAYS/2+_i
	each WAYS/4, fa sum+_i, sum+_i, sum+WAYS/4+_i
	fa	sum, sum, sum+1
	sum_across total, sum

	# The sum grows on its way from SPE 0 round to SPE 0, and then goes round again whole.
	lqr	t, job_spes
	ai	next, number, 1
	ceq	t, next, t
	andc	next, next, t
	spe_address next, next, SPE_IN_MBOX
	brz	number, 1f
	rdch	x, $SPU_RdInMbox
	fa	total, total, x
1:	pass_on
	rdch	total, $SPU_RdInMbox
	brnz	t, 2f			# the last has no one left to tell
	pass_on
2:	splat	total, total
	recip4_constants k
	recip4	scale, total, k, t

	lqr	in, share + 16
	lr	out, in
	lqr	left, share + 32
	stream_begin data, size, tag, left, buffers, CHUNK, in, out
	hbrr	next_scaling, scaling
	a	address, data, size
	lr	at, data
scaling:
	each WAYS, lqd x+_i, 16*_i(at)
	ai	at, at, 16 * WAYS
	each WAYS, fm x+_i, x+_i, scale
	clgt	t, address, at
	each WAYS, stqd x+_i, 16*(_i-WAYS)(at)
next_scaling:
	brnz	t, scaling
	stream_end
	end_main
