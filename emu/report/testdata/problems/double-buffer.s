# SAYS: Double-buffer the DMA
	.include "data.inc"
	.include "stream.inc"

# Adds 1 to each word of the block at $20, and the block to $3.
.macro work
	lr	$10, $20
	il	$11, 256
	hbrr	2f, 1f
	.align	3
1:	.irp	k, 0, 1, 2, 3
	lqd	$3\k, 16*\k($10)
	.endr
	ai	$11, $11, -4
	ai	$10, $10, 64
	.irp	k, 0, 1, 2, 3
	ai	$3\k, $3\k, 1
	.endr
	.irp	k, 0, 1, 2, 3
	a	$3, $3, $3\k
	stqd	$3\k, 16*\k-64($10)
	.endr
2:	brnz	$11, 1b
.endm

f:	ila	$23, 16 * 4096
	il	$3, 0
	lr	$24, $4
.if AFTER
	stream_begin $20, $21, $22, $23, buffers, 4096, $4, $24
	work
	stream_end
.else
	ila	$20, buffers
	il	$21, 4096
	il	$22, 0
next:	dma_get	$20, $4, $21, $22
	dma_wait $22
	work
	dma_put	$20, $4, $21, $22
	dma_wait $22
	ea_add	$4, $4, $21
	sf	$23, $21, $23
	brnz	$23, next
.endif
	bi	$lr

	.bss
	.align	7
buffers: .space	2 * 4096
