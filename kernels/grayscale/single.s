# The transfers of the first three stages: get a chunk, convert it, put it back.
# With a single buffer the SPU and the MFC take turns, and one is always idle.

	.include "grayscale.inc"

	.section .bss
	.balign	128
buffer:	.space	CHUNK_BYTES

	registers 80, in, out, left, chunk, bytes, tag	# these survive calls
	.set	SAVED, next_register - 80

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	fetch_job in, out, left
	ila	chunk, buffer
	il	tag, 0

each_chunk:
	dma_min	bytes, left, CHUNK_BYTES
	dma_get	chunk, in, bytes, tag
	dma_wait tag

	lr	$3, chunk
	lr	$4, bytes
	brsl	$lr, convert

	dma_put	chunk, out, bytes, tag
	dma_wait tag
	ea_add	in, in, bytes
	ea_add	out, out, bytes
	sf	left, bytes, left
	brnz	left, each_chunk

	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
