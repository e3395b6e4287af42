# The largest of x
	.include "loop.inc"
kernel:
	il	sum, 0
loop:
	lqd	t, 0(x)
	fcgt	t+1, t, sum
	selb	sum, sum, t, t+1
	ai	x, x, 16
	ai	n, n, -1
	brnz	n, loop
	lr	n, sum
	bi	$lr
