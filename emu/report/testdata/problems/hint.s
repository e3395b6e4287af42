# SAYS: Hint the branch at
	.include "data.inc"
f:	ila	$10, data
	il	$11, 1024
.if AFTER
	hbrr	back, loop
.endif
	.align	3
loop:
	lqd	$20, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
	a	$3, $3, $20
back:	brnz	$11, loop
	bi	$lr
