# Stage 4: two buffers. This takes the place of single.s, around the convert of unrolled.s.
#
# While the SPU converts one buffer, the MFC puts the other back and fills it again.
# Those two transfers take less time than the conversion, so only the first get and
# the last put are waited for. The bookkeeping is in kernels/lib/stream.inc.

	.include "grayscale.inc"
	.include "stream.inc"

	.section .bss
	.balign	128
buffers:
	.space	2 * CHUNK_BYTES

	registers 80, in, out, left, chunk, bytes, tag	# these survive calls
	.set	SAVED, next_register - 80

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	fetch_job in, out, left

	stream_begin chunk, bytes, tag, left, buffers, CHUNK_BYTES, in, out
	lr	$3, chunk
	lr	$4, bytes
	brsl	$lr, convert
	stream_end

	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
