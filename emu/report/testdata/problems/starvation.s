# SAYS: Leave instruction fetch a free cycle
	.include "data.inc"
f:	il	$11, 64
	hbrr	back, loop
	.align	7
loop:
	.rept	6
	.if AFTER
	hbrp
	.else
	lqa	$20, data
	.endif
	.rept	31
	lqa	$21, data
	.endr
	.endr
	ai	$11, $11, -1
back:	brnz	$11, loop
	bi	$lr
