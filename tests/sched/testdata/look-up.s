# y = a table at z, indexed by x
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	andi	t, t, 0x1f0
	lqx	t, z, t
	stqd	t, 0(y)
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
