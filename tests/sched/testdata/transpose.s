# Transposes blocks of 4 by 4
	.include "loop.inc"
kernel:
loop:
	each	4, lqd t+_i, 16*_i(x)
	shufb	t+4, t, t+2, k
	shufb	t+5, t, t+2, k+1
	shufb	t+6, t+1, t+3, k
	shufb	t+7, t+1, t+3, k+1
	shufb	t, t+4, t+6, k
	shufb	t+1, t+4, t+6, k+1
	shufb	t+2, t+5, t+7, k
	shufb	t+3, t+5, t+7, k+1
	each	4, stqd t+_i, 16*_i(y)
	ai	x, x, 64
	ai	y, y, 64
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
