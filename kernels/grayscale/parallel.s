# Stage 5: several SPEs, each running buffered.s on its own part of the picture.
#
# No pixel depends on another, so the SPEs need not talk. But they share one memory,
# which moves 8 bytes a cycle. A quadword costs it 4 cycles, in and out, and costs
# an SPE a little over 8: the third SPE already has to wait.

	.include "grayscale.inc"
	.include "stream.inc"

	.section .bss
	.balign	128
buffers:
	.space	2 * CHUNK_BYTES

	registers 80, in, out, left, chunk, bytes, tag	# these survive calls
	.set	SAVED, next_register - 80
	registers 8, number, share, skipped, mask

# rt = the smaller of rt and limit.
.macro at_most rt, limit
	clgt	mask, \rt, \limit
	selb	\rt, \rt, \limit, mask
.endm

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	fetch_job in, out, left

	# Skip the shares of the SPEs before. The last share may be short, or nothing.
	rotqbyi	number, $3, 4
	lqr	share, job + JOB_SHARE
	mpyh	skipped, share, number		# the multiplier has 16 bits, so the
	mpyu	mask, share, number		# halves of share go one by one
	a	skipped, skipped, mask
	at_most	skipped, left
	ea_add	in, in, skipped
	ea_add	out, out, skipped
	sf	left, skipped, left
	at_most	left, share

	stream_begin chunk, bytes, tag, left, buffers, CHUNK_BYTES, in, out
	lr	$3, chunk
	lr	$4, bytes
	brsl	$lr, convert
	stream_end

	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
