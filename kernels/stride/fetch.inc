# What driver.s and a stage agree on. The stage has one function:
#
#	void fetch(lines, ea, count, step, tag)
#
# It asks for count lines of main memory, step bytes apart from ea, to be put
# side by side in local store. count is from 1 to BATCH.

	.include "simd.inc"
	.include "dma.inc"

	.set	LINE, 128
	.set	BATCH, 32

	registers 3, lines, ea, count, step, tag
