# SAYS: Move the hint at .* out of the loop
	.include "data.inc"
f:	ila	$10, data
	il	$11, 1024
.if AFTER
	hbrr	back, loop
.endif
	.align	3
loop:
.if !AFTER
	hbrr	back, loop
.endif
	ai	$11, $11, -1
.irp k, 3, 4, 5, 6, 7, 8, 9
	ai	$\k, $\k, 1
.endr
back:	brnz	$11, loop
	bi	$lr
