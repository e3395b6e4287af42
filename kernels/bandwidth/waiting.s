# Stage 1: get from main memory, and wait for each transfer.
#
# With small transfers this measures latency: one takes a whole round trip, whether it has
# 1 byte or 128. A large one overlaps the round trips of its own lines, and loses little.

	.include "transfers.inc"

	function main
	transfers_begin incoming
	dma_get	ls, ea, size, tag
	dma_wait tag
	transfers_end
	il	$3, 0
	bi	$lr
	end_function
