# Integers to floats, scaled and back
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	csflt	t, t, 8
	fma	t, t, k, k+1
	cflts	t, t, 8
	stqd	t, 0(y)
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
