# Streams this SPE's share of the blocks through the stage's aes_encrypt.

	.include "simd.inc"
	.include "stream.inc"

	.set	CHUNK, 4096

	.section .bss
	.balign	128
buffers:	.space 2 * CHUNK
job:					# one for each SPE, with a quadword for each field
job_key:	.space 16
job_in:		.space 16
job_out:	.space 16
job_bytes:	.space 16
	.set	JOB_BYTES, . - job

	registers 80, data, size, tag, left, in, out
	.set	SAVED, next_register - 80

# int main(u64 number, u64 jobs)
	function main
	push_frame SAVED
	rotqbyi	$3, $3, 4
	mpyui	$3, $3, JOB_BYTES
	ea_add	in, $4, $3
	ila	data, job
	il	size, JOB_BYTES
	il	tag, 0
	dma_get	data, in, size, tag
	dma_wait tag
	lqr	$3, job_key
	brsl	$lr, aes_set_key

	lqr	in, job_in
	lqr	out, job_out
	lqr	left, job_bytes
	stream_begin data, size, tag, left, buffers, CHUNK, in, out
	lr	$3, data
	lr	$4, size
	brsl	$lr, aes_encrypt
	stream_end

	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
