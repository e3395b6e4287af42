# z = x * y, in 32 bits
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	lqd	t+1, 0(y)
	mpyh	t+2, t, t+1
	mpyh	t+3, t+1, t
	mpyu	t+4, t, t+1
	a	t+2, t+2, t+3
	a	t+2, t+2, t+4
	stqd	t+2, 0(z)
	ai	x, x, 16
	ai	y, y, 16
	ai	z, z, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
