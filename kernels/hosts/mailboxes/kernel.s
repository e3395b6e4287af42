# For each block number in the inbound mailbox: fetch that block of the array at
# argp, square its words, put it back, and answer with their sum. -1 ends it.

	.include "dma.inc"

	.set	BLOCK_SHIFT, 12
	.set	BLOCK_BYTES, 1 << BLOCK_SHIFT

	.bss
	.balign	128
block:	.space	BLOCK_BYTES

	.text
	.global	main
main:
	ila	$10, block
	il	$11, BLOCK_BYTES
	il	$12, 0			# the tag
next:
	rdch	$3, $SPU_RdInMbox
	ai	$5, $3, 1
	brz	$5, done
	shli	$3, $3, BLOCK_SHIFT
	ea_add	$13, $4, $3
	dma_get	$10, $13, $11, $12
	dma_wait $12

	lr	$5, $11			# bytes left
	il	$6, 0			# four partial sums
square:
	ai	$5, $5, -16
	lqx	$7, $10, $5
	mpyu	$7, $7, $7
	stqx	$7, $10, $5
	a	$6, $6, $7
	brnz	$5, square

	dma_put	$10, $13, $11, $12
	rotqbyi	$7, $6, 8
	a	$6, $6, $7
	rotqbyi	$7, $6, 4
	a	$6, $6, $7
	dma_wait $12			# the answer tells the host that the block is back
	wrch	$SPU_WrOutMbox, $6
	br	next
done:
	il	$3, 0
	bi	$lr
