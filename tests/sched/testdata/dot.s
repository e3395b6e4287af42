# The sum of x * y
	.include "loop.inc"
kernel:
	il	sum, 0
loop:
	lqd	t, 0(x)
	lqd	t+1, 0(y)
	fma	sum, t, t+1, sum
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	lr	n, sum
	bi	$lr
