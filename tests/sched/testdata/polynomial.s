# A polynomial of degree 7, by Horner
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	horner4	t+1, t, k, 8
	stqd	t+1, 0(y)
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
