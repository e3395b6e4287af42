# output = input * factor, for four floats in the host's memory.

	.include "dma.inc"

	# Each slot has 16 bytes. Loading puts the host symbol's address in the first 8.
	.section .toe, "a", @nobits
	.balign	16
	.global	_EAR_input, _EAR_output
_EAR_input:	.space	16
_EAR_output:	.space	16

	.data
	.balign	16
	.global	_SPUEAR_factor
_SPUEAR_factor:	.float	1, 0, 0, 0
vector:	.space	16

	.text
	.global	main
main:
	ila	$10, vector
	il	$11, 16
	il	$12, 0			# the tag
	lqr	$3, _EAR_input
	dma_get	$10, $3, $11, $12
	dma_wait $12

	lqr	$4, _SPUEAR_factor
	ila	$5, 0x10203		# word 0 into all four
	shufb	$4, $4, $4, $5
	lqr	$5, vector
	fm	$5, $5, $4
	stqr	$5, vector

	lqr	$3, _EAR_output
	dma_put	$10, $3, $11, $12
	dma_wait $12
	il	$3, 0
	bi	$lr
