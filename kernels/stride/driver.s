# Adds up one SPE's share of the lines, so that the host can tell that the right ones came.
# It asks for the next batch before it waits for this one.

	.include "fetch.inc"

	.section .bss
	.balign	LINE
buffers:	.space 2 * BATCH * LINE
job:					# from the host, a quadword for each field
job_first:	.space 16		# the address of the first line
job_lines:	.space 16
job_step:	.space 16
job_sums:	.space 16		# where they go
	.set	JOB_BYTES, . - job
	.balign	LINE
sums:		.space LINE		# of each of a line's 32 words

	registers next_register, batch_bytes
	register_arrays 8, quad
	# "next" describes the batch being fetched, and "now" the one being added.
	registers 80, left, next_ea, next_count, next_tag, now_count
	register_arrays 8, sum
	.set	SAVED, next_register - 80

# lines = the buffer that goes with tag, which is 0 or 1.
.macro find_buffer
	il	$78, BATCH * LINE
	ila	$79, buffers
	mpya	lines, tag, $78, $79
.endm

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	ila	lines, job
	il	count, JOB_BYTES
	il	next_tag, 0
	dma_get	lines, $4, count, next_tag
	dma_wait next_tag
	lqr	next_ea, job_first
	lqr	left, job_lines
	each 8, il sum+_i, 0
	il	now_count, 0		# the first round only fetches

round:	dma_min	next_count, left, BATCH
	sf	left, next_count, left
	brz	next_count, add
	lr	tag, next_tag
	find_buffer
	lr	ea, next_ea
	lr	count, next_count
	lqr	step, job_step
	mpyui	batch_bytes, step, BATCH
	ea_add	next_ea, next_ea, batch_bytes
	brsl	$lr, fetch

add:	hbrr	next_line, each_line
	xori	tag, next_tag, 1
	brz	now_count, swap
	find_buffer
	dma_wait tag
each_line:
	each 8, lqd quad+_i, 16*_i(lines)
	ai	lines, lines, LINE
	ai	now_count, now_count, -1
	each 8, a sum+_i, sum+_i, quad+_i
next_line:
	brnz	now_count, each_line

swap:	lr	now_count, next_count
	lr	next_tag, tag
	brnz	now_count, round

	ila	lines, sums
	each 8, stqd sum+_i, 16*_i(lines)
	lqr	ea, job_sums
	il	count, LINE
	dma_put	lines, ea, count, tag
	dma_wait tag
	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
