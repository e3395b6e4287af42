# Stage 5: put to a partner's local store, while the partner does the same.
#
# The partner's SPU takes no part, and is not told. A program that is to use the data must
# follow them with a signal, fenced so that it cannot overtake them: see dma_send_word.

	.include "transfers.inc"

	function main
	transfers_begin outgoing, peer=1
	dma_put	ls, ea, size, tag
	transfers_end
	il	$3, 0
	bi	$lr
	end_function
