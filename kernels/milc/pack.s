# Stage 1: the host packs and unpacks.
#
# MILC keeps everything about a site in one struct of 1832 bytes, of which a routine needs
# a few pieces of 72 or 96. DMA wants whole lines of 128. So the host copies each operand,
# the neighbours' too, into an array of its own, and afterwards copies the results back.
#
# The SPEs' part could not be easier: one large transfer for each operand. But the host
# has to touch all the data first, and it is far slower than they are.

	.include "chunk.inc"
	.include "runs.inc"

	function fetch
	get_chunk
	bi	$lr
	end_function

	function store
	put_chunk
	bi	$lr
	end_function

	.set	ROW_FLOATS, 6
	.include "routines.inc"
