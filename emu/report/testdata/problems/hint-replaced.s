# SAYS: Repeat the hint at .* after the one at
	.include "data.inc"
f:	ila	$10, data
	il	$11, 256
	.align	3
loop:
.if !AFTER
	hbrr	back, loop
.endif
	hbrr	over, there
	.rept	18
	xori	$20, $21, 1
.endr
over:
	br	there
	stop	1
there:
.if AFTER
	hbrr	back, loop
.endif
	ai	$11, $11, -1
	.rept	18
	xori	$20, $21, 1
.endr
back:	brnz	$11, loop
	bi	$lr
