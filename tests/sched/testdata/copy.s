# y = x
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	stqd	t, 0(y)
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
