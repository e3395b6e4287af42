# SAYS: Fuse the loops at
	.include "data.inc"
.if AFTER
f:	ila	$10, data
	il	$11, 511
	hbrr	back, loop
	.align	3
loop:
	lqd	$20, 0($10)
	lqd	$21, 8176($10)
	a	$20, $20, $20
	ai	$21, $21, -5
	stqd	$20, 0($10)
	stqd	$21, 8176($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
back:	brnz	$11, loop
	bi	$lr
.else
f:	ila	$10, data
	il	$11, 511
	hbrr	end1, first
first:
	lqd	$20, 0($10)
	a	$20, $20, $20
	stqd	$20, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
end1:	brnz	$11, first
	il	$11, 511
	hbrr	end2, second
second:
	lqd	$21, 0($10)
	ai	$21, $21, -5
	stqd	$21, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
end2:	brnz	$11, second
	bi	$lr
.endif
