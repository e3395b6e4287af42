# SAYS: Unroll the loop at
	.include "data.inc"
f:	ila	$10, data
	il	$11, 1024 >> (2 * AFTER)
	hbrr	back, loop
	.align	3
loop:
.if AFTER
.irp k, 0, 1, 2, 3
	lqd	$2\k, 16*\k($10)
.endr
.irp k, 0, 1, 2, 3
	a	$2\k, $2\k, $2\k
.endr
.irp k, 0, 1, 2, 3
	stqd	$2\k, 16*\k($10)
.endr
	ai	$11, $11, -1
	ai	$10, $10, 64
.else
	lqd	$20, 0($10)
	a	$20, $20, $20
	stqd	$20, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
.endif
back:	brnz	$11, loop
	bi	$lr
