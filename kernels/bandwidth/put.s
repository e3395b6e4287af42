# Stage 3: put to main memory.
#
# A write is answered sooner than a read, so 16 requests in flight are
# nearly enough for one SPE to keep memory busy.

	.include "transfers.inc"

	function main
	transfers_begin outgoing
	dma_put	ls, ea, size, tag
	transfers_end
	il	$3, 0
	bi	$lr
	end_function
