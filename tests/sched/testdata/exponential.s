# y = exp(x), from the library's macro
	.include "loop.inc"
kernel:
	exp4_constants	k
loop:
	lqd	t, 0(x)
	exp4	t, t, k, t+1
	stqd	t, 0(y)
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
