# SAYS: Interleave the independent chains
	.include "data.inc"
f:	ila	$10, data
	il	$11, 256
	hbrr	back, loop
	.align	3
loop:
.if AFTER
.irp k, 0, 1, 2, 3
	lqd	$2\k, 16*\k($10)
.endr
.irp k, 0, 1, 2, 3
	mpy	$2\k, $2\k, $2\k
.endr
.irp k, 0, 1, 2, 3
	stqd	$2\k, 16*\k($10)
.endr
.else
.irp k, 0, 1, 2, 3
	lqd	$20, 16*\k($10)
	mpy	$20, $20, $20
	stqd	$20, 16*\k($10)
.endr
.endif
	ai	$11, $11, -1
	ai	$10, $10, 64
back:	brnz	$11, loop
	bi	$lr
