# Adds 1 to the counter at envp, 200 times, under the lock at argp.

	.include "mutex.inc"

	.bss
	.balign	128
line:	.space	128
counter: .space	16

	.text
	.global	main
main:
	ila	$10, counter
	il	$11, 16
	il	$12, 0			# the tag
	ila	$13, line
	il	$14, 200
	fsmbi	$15, 0x1000		# 1 in word 0 only
	andi	$15, $15, 1
round:
	mutex_lock $4, $13
	dma_get	$10, $5, $11, $12
	dma_wait $12
	lqr	$3, counter
	a	$3, $3, $15
	stqr	$3, counter
	dma_put	$10, $5, $11, $12
	dma_wait $12			# before the unlock, which would overtake it
	mutex_unlock $4, $13
	ai	$14, $14, -1
	brnz	$14, round

	il	$3, 0
	bi	$lr
