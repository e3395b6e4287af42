# SAYS: Reorder the loop at
	.include "data.inc"
f:	ila	$10, data
	il	$11, 256
	hbrr	back, loop
	.align	3
loop:
.if AFTER
	lqd	$20, 0($10)
	lqd	$21, 16($10)
	lqd	$22, 32($10)
	lqd	$23, 48($10)
	mpy	$20, $20, $20
	mpy	$21, $21, $21
	mpy	$22, $22, $22
	mpy	$23, $23, $23
	stqd	$20, 0($10)
	stqd	$21, 16($10)
	stqd	$22, 32($10)
	stqd	$23, 48($10)
.else
	lqd	$20, 0($10)
	mpy	$20, $20, $20
	stqd	$20, 0($10)
	lqd	$21, 16($10)
	mpy	$21, $21, $21
	stqd	$21, 16($10)
	lqd	$22, 32($10)
	mpy	$22, $22, $22
	stqd	$22, 32($10)
	lqd	$23, 48($10)
	mpy	$23, $23, $23
	stqd	$23, 48($10)
.endif
	ai	$11, $11, -1
	ai	$10, $10, 64
back:	brnz	$11, loop
	bi	$lr
