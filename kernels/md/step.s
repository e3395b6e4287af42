# The DMA of a time step, which every stage shares, here and in md-launch.
#
# Any atom may act on any other, so an SPE fetches all the positions. It has the stage's
#
#	accelerate(atoms, accelerations, count)
#
# work on its own share of them, and sends back those accelerations.
# A position or an acceleration is a quadword: x, y, z and a zero.

	.include "dma.inc"
	.include "simd.inc"
	.global	positions, job_bytes, job_box, job_shift

	.set	ROOM, 16 * (4096 + 24)	# a stage may work a little past the last atom

	.section .bss
	.balign	128
job:					# from the host, a quadword for each field
job_positions:	.space 16
job_accelerations: .space 16		# where this SPE's go
job_bytes:	.space 16		# of all the positions
job_first:	.space 16		# the offset of this SPE's share in them
job_count:	.space 16
job_box:	.space 16		# the side of the periodic cell, in every word
job_shift:	.space 16		# see md.inc
	.set	JOB_BYTES, . - job
	.balign	128
positions:	.space ROOM
accelerations:	.space ROOM

	registers 3, ea, address, bytes, tag

# void fetch_job(u64 job)
	function fetch_job
	ila	address, job
	il	bytes, JOB_BYTES
	il	tag, 0
	dma_get	address, ea, bytes, tag
	dma_wait tag
	bi	$lr
	end_function

	function time_step
	lqr	bytes, job_count
	biz	bytes, $lr		# there may be more SPEs than work
	push_frame
	lqr	ea, job_positions
	ila	address, positions
	lqr	bytes, job_bytes
	il	tag, 0
	dma_large MFC_GET_CMD, address, ea, bytes, tag
	dma_wait tag

	lqr	$3, job_first
	a	$3, $3, address
	ila	$4, accelerations
	lqr	$5, job_count
	brsl	$lr, accelerate

	lqr	ea, job_accelerations
	ila	address, accelerations
	lqr	bytes, job_count
	shli	bytes, bytes, 4
	il	tag, 0
	dma_large MFC_PUT_CMD, address, ea, bytes, tag
	dma_wait tag
	pop_frame
	bi	$lr
	end_function
