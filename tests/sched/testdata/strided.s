# The sum of a column, whose rows are i bytes apart
	.include "loop.inc"
kernel:
	il	i, 48
	il	sum, 0
loop:
	lqd	t, 0(x)
	a	sum, sum, t
	a	x, x, i
	ai	n, n, -1
	brnz	n, loop
	lr	n, sum
	bi	$lr
