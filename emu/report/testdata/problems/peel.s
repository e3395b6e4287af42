# SAYS: Peel the odd iteration off
	.include "data.inc"
f:	ila	$10, data
	il	$11, 1024 - AFTER
.if AFTER
	lqd	$20, 0($10)
	ai	$20, $20, 100
	stqd	$20, 0($10)
	ai	$10, $10, 16
.else
	il	$12, 1024
.endif
	hbrr	back, loop
	.align	3
loop:
	lqd	$20, 0($10)
.if AFTER
	ai	$20, $20, -1
.else
	ceq	$21, $11, $12
	brz	$21, rest
	ai	$20, $20, 100
	br	join
rest:
	ai	$20, $20, -1
join:
.endif
	stqd	$20, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
back:	brnz	$11, loop
	bi	$lr
