# Stage 1: get a line and wait for it, as a load would.
#
# Each line costs a whole round trip to memory. With one request from each SPE
# at a time, memory is idle for the most part, and only the worst strides matter.

	.include "fetch.inc"

	registers next_register, size

	function fetch
	il	size, LINE
line:	dma_get	lines, ea, size, tag
	dma_wait tag
	ea_add	ea, ea, step
	ai	lines, lines, LINE
	ai	count, count, -1
	brnz	count, line
	bi	$lr
	end_function
