# SAYS: Put more work before `rchcnt`
	.include "data.inc"
f:	ila	$10, data
	il	$11, 256
	hbrr	back, loop
	.align	3
loop:
	ai	$11, $11, -1
	rchcnt	$20, $ch29
	.rept	1 + 5 * AFTER
	nop
.endr
	rchcnt	$21, $ch29
	.rept	6
	xori	$22, $23, 1
.endr
back:	brnz	$11, loop
	bi	$lr
