# A filter of four taps, which keeps the last quadword
	.include "loop.inc"
kernel:
	il	t, 0
loop:
	lqd	t+1, 0(x)
	shufb	t+2, t, t+1, k+4
	shufb	t+3, t, t+1, k+5
	shufb	t+4, t, t+1, k+6
	fm	t+5, t, k
	fma	t+5, t+2, k+1, t+5
	fma	t+5, t+3, k+2, t+5
	fma	t+5, t+4, k+3, t+5
	stqd	t+5, 0(y)
	lr	t, t+1
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
