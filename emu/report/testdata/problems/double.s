# SAYS: Use less double precision
	.include "data.inc"
f:	ila	$10, data
	il	$11, 256
	hbrr	back, loop
	.align	3
loop:
	ai	$11, $11, -1
.irp k, 20, 21, 22, 23, 24, 25
.if AFTER
	fma	$\k, $4, $5, $\k
.else
	dfma	$\k, $4, $5
.endif
.endr
back:	brnz	$11, loop
	bi	$lr
