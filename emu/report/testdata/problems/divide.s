# SAYS: Avoid the division in
	.include "data.inc"
f:	ila	$10, data
	il	$11, 256
	hbrr	back, loop
	.align	3
loop:
	lqd	$20, 0($10)
.if AFTER
	rotmi	$21, $20, -3
.else
	il	$21, 0
	il	$22, 8 << 11
	il	$23, 1 << 11
bit:
	clgt	$24, $22, $20
	sf	$25, $22, $20
	or	$26, $21, $23
	selb	$20, $25, $20, $24
	selb	$21, $26, $21, $24
	rotmi	$22, $22, -1
	rotmi	$23, $23, -1
	brnz	$23, bit
.endif
	stqd	$21, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
back:	brnz	$11, loop
	bi	$lr
