# SAYS: Software-pipeline the loop at
	.include "data.inc"
f:	ila	$10, data
	il	$11, 1000
.if AFTER
	lqd	$20, 0($10)
	csflt	$21, $20, 0
	fm	$22, $21, $21
	lqd	$20, 16($10)
	csflt	$21, $20, 0
	lqd	$20, 32($10)
.endif
	hbrr	back, loop
	.align	3
loop:
.if AFTER
	cflts	$24, $22, 0
	fm	$22, $21, $21
	csflt	$21, $20, 0
	lqd	$20, 48($10)
	stqd	$24, 0($10)
.else
	lqd	$20, 0($10)
	csflt	$21, $20, 0
	fm	$22, $21, $21
	cflts	$24, $22, 0
	stqd	$24, 0($10)
.endif
	ai	$11, $11, -1
	ai	$10, $10, 16
back:	brnz	$11, loop
	bi	$lr
