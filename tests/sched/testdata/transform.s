# y = a matrix of 4 by 4 times x
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	shufb	t+1, t, t, k+4
	shufb	t+2, t, t, k+5
	shufb	t+3, t, t, k+6
	shufb	t+4, t, t, k+7
	fm	t, t+1, k
	fma	t, t+2, k+1, t
	fma	t, t+3, k+2, t
	fma	t, t+4, k+3, t
	stqd	t, 0(y)
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
