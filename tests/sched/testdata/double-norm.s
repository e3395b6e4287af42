# The sum of the squares of x - y, in double precision
	.include "loop.inc"
kernel:
	il	sum, 0
loop:
	lqd	t, 0(x)
	lqd	t+1, 0(y)
	dfs	t, t, t+1
	dfma	sum, t, t
	ai	x, x, 16
	ai	y, y, 16
	ai	n, n, -1
	brnz	n, loop
	lr	n, sum
	bi	$lr
