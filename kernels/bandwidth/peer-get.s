# Stage 4: get from a partner's local store, while the partner does the same.
#
# Every local store has an effective address, so the command is the same as for memory.
# But these transfers do not share memory's one port. Each SPE has a port of that speed
# in each direction, and the rings between them carry eight transfers at once.

	.include "transfers.inc"

	function main
	transfers_begin incoming, peer=1
	dma_get	ls, ea, size, tag
	transfers_end
	il	$3, 0
	bi	$lr
	end_function
