# y += k * x
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	lqd	t+1, 0(y)
	fma	t+1, k, t, t+1
	stqd	t+1, 0(y)
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
