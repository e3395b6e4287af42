# z = x + k * y, backwards
	.include "loop.inc"
kernel:
	shli	i, n, 4
loop:
	ai	i, i, -16
	lqx	t, x, i
	lqx	t+1, y, i
	fma	t, k, t+1, t
	stqx	t, z, i
	brnz	i, loop
	bi	$lr
