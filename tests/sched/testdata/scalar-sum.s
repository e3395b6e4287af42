# The sum of single words
	.include "loop.inc"
kernel:
	il	sum, 0
loop:
	lqd	t, 0(x)
	rotqby	t, t, x
	a	sum, sum, t
	ai	x, x, 4
	ai	n, n, -1
	brnz	n, loop
	lr	n, sum
	bi	$lr
