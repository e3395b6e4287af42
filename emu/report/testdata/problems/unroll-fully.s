# SAYS: Unroll the loop at .* completely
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
	a	$3, $3, $2\k
.endr
	ai	$10, $10, 64
.else
	il	$12, 4
inner:
	lqd	$20, 0($10)
	ai	$12, $12, -1
	ai	$10, $10, 16
	a	$3, $3, $20
	brnz	$12, inner
.endif
	ai	$11, $11, -1
back:	brnz	$11, loop
	bi	$lr
