# The sum of the distances between bytes
	.include "loop.inc"
kernel:
	il	sum, 0
loop:
	lqd	t, 0(x)
	lqd	t+1, 0(y)
	absdb	t, t, t+1
	sumb	t, t, t
	ah	sum, sum, t
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	lr	n, sum
	bi	$lr
