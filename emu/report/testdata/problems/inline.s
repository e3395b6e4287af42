# SAYS: Inline twice at
	.include "data.inc"
f:	ila	$10, data
	il	$11, 1024
	hbrr	back, loop
	.align	3
loop:
	lqd	$3, 0($10)
.if AFTER
	a	$3, $3, $3
.else
	brsl	$4, twice
.endif
	stqd	$3, 0($10)
	ai	$11, $11, -1
	ai	$10, $10, 16
back:	brnz	$11, loop
	bi	$lr
twice:	a	$3, $3, $3
	bi	$4
