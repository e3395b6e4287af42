# Follows the list at argp. A node is a quadword: the next node's 64-bit address,
# a value, and a place for the total so far.

	.include "dma.inc"

	.bss
	.balign	16
node:	.space	16

	.text
	.global	main
main:
	ila	$10, node
	il	$11, 16
	il	$12, 0			# the tag
	il	$13, 0			# the total
	cwd	$14, 12($10)		# the pattern that inserts word 3
visit:
	dma_getf $10, $4, $11, $12	# fenced, so the last put has left the buffer
	dma_wait $12
	lqr	$5, node
	rotqbyi	$6, $5, 8
	a	$13, $13, $6
	shufb	$5, $13, $5, $14
	stqr	$5, node
	dma_put	$10, $4, $11, $12

	lr	$4, $5
	rotqbyi	$6, $4, 4
	or	$6, $6, $4		# both halves of the address
	brnz	$6, visit

	dma_wait $12
	il	$3, 0
	bi	$lr
