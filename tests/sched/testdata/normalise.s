# Three arrays of coordinates, scaled to length 1
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	lqd	t+1, 0(y)
	lqd	t+2, 0(z)
	fm	t+3, t, t
	fma	t+3, t+1, t+1, t+3
	fma	t+3, t+2, t+2, t+3
	frsqest	t+4, t+3
	fi	t+3, t+3, t+4
	fm	t, t, t+3
	fm	t+1, t+1, t+3
	fm	t+2, t+2, t+3
	stqd	t, 0(x)
	stqd	t+1, 0(y)
	stqd	t+2, 0(z)
	ai	x, x, 16
	ai	y, y, 16
	ai	z, z, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
