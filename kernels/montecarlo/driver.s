# The part that every stage shares. Each SPE fetches its own job, has the stage's
#
#	simulate(photons)
#
# follow at most "batch" photons at a time and add to the totals, and sends those back
# after each batch.

	.include "dma.inc"
	.include "simd.inc"
	.include "job.inc"
	.global	job_streams, job_medium, totals

	.section .bss
	.balign	128
job:					# from the host, a quadword for each field
job_totals:	.space 16		# where the totals go
job_photons:	.space 16
job_medium:	.space 16 * 4		# in every word: see photon.inc
job_streams:	.space 16 * 12		# three states for random4
	.balign	128
	.set	JOB_BYTES, . - job
totals:	.space	16 * TOTALS		# the host adds up the four floats of each

	registers 3, number, ea, address, bytes, tag, more
	registers 80, left

# int main(u64 number, u64 job)
	function main
	push_frame 1
	ila	address, job
	il	bytes, JOB_BYTES
	il	tag, 0
	dma_get	address, ea, bytes, tag
	dma_wait tag
	lqr	left, job_photons
	br	any_left

next_batch:
	ila	$3, batch
	clgt	more, left, $3
	selb	$3, left, $3, more
	sf	left, $3, left
	brsl	$lr, simulate
	lqr	ea, job_totals
	ila	address, totals
	il	bytes, 16 * TOTALS
	il	tag, 0
	dma_put	address, ea, bytes, tag
	dma_wait tag
any_left:
	brnz	left, next_batch
	il	$3, 0
	pop_frame 1
	bi	$lr
	end_function
