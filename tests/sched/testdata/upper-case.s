# Letters to upper case
	.include "loop.inc"
kernel:
loop:
	lqd	t, 0(x)
	clgtbi	t+1, t, 'a' - 1
	clgtbi	t+2, t, 'z'
	andc	t+1, t+1, t+2
	andbi	t+1, t+1, 32
	xor	t, t, t+1
	stqd	t, 0(x)
	ai	x, x, 16
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
