# Stage 2: get from main memory, with the queue kept full.
#
# An MFC has at most 16 requests in flight, each for a line or a part of one. So one SPE
# gets 16 lines in a round trip, about half of what memory can give. A request for part
# of a line takes as long as one for all of it: that is the cost of a small or
# misaligned transfer.

	.include "transfers.inc"

	function main
	transfers_begin incoming
	dma_get	ls, ea, size, tag	# stalls while the queue is full
	transfers_end
	il	$3, 0
	bi	$lr
	end_function
