# y = k0 * x + k1 * (the last y)
	.include "loop.inc"
kernel:
	il	sum, 0
loop:
	lqd	t, 0(x)
	fm	t, t, k
	fma	sum, sum, k+1, t
	stqd	sum, 0(y)
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
