# SAYS: Load and store whole quadwords
	.include "data.inc"
f:	ila	$10, data
	il	$11, 4096 >> (2 * AFTER)
	hbrr	back, loop
	.align	3
loop:
.if AFTER
	lqd	$20, 0($10)
	ai	$20, $20, 1
	stqd	$20, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
.else
	lqd	$20, 0($10)
	rotqby	$21, $20, $10
	ai	$21, $21, 1
	cwd	$22, 0($10)
	shufb	$20, $21, $20, $22
	stqd	$20, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 4
.endif
back:	brnz	$11, loop
	bi	$lr
