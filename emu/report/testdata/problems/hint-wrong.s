# SAYS: Remove the hint at
	.include "data.inc"
f:	ila	$10, data
	il	$11, 256
	.align	3
loop:
.if !AFTER
	hbrr	never, away
.endif
	ai	$11, $11, -1
	.rept	18
	xori	$20, $21, 1
.endr
never:
	brnz	$21, away
	hbrr	back, loop
	.rept	18
	xori	$20, $21, 1
.endr
back:	brnz	$11, loop
	bi	$lr
away:	stop	1
