# z = x + y, tested before each iteration
	.include "loop.inc"
kernel:
loop:
	brz	n, out
	lqd	t, 0(x)
	lqd	t+1, 0(y)
	fa	t, t, t+1
	stqd	t, 0(z)
	ai	x, x, 16
	ai	y, y, 16
	ai	z, z, 16
	ai	n, n, -1
	br	loop
out:
	bi	$lr
