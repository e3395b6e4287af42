# SAYS: Avoid the 32-bit multiplication
	.include "data.inc"
f:	ila	$10, data
	il	$11, 1024
	il	$12, 1000
	hbrr	back, loop
	.align	3
loop:
	lqd	$20, 0($10)
.if AFTER
	mpyu	$20, $20, $12
.else
	mpyh	$21, $20, $12
	mpyh	$22, $12, $20
	mpyu	$23, $20, $12
	a	$21, $21, $22
	a	$20, $21, $23
.endif
	stqd	$20, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
back:	brnz	$11, loop
	bi	$lr
