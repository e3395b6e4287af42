# z = x * y, for complex numbers in split form
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	lqd	t+1, 16(x)
	lqd	t+2, 0(y)
	lqd	t+3, 16(y)
	fm	t+4, t, t+2
	fnms	t+4, t+1, t+3, t+4
	fm	t+5, t, t+3
	fma	t+5, t+1, t+2, t+5
	stqd	t+4, 0(z)
	stqd	t+5, 16(z)
	ai	x, x, 32
	ai	y, y, 32
	ai	z, z, 32
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
