# A hash, in which every step needs the last
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	xor	sum, sum, t
	roti	t+1, sum, 5
	a	sum, sum, t+1
	rotqbyi	t+2, t, 4
	xor	sum, sum, t+2
	ai	x, x, 16
	ai	n, n, -1
	brnz	n, loop
	lr	n, sum
	bi	$lr
