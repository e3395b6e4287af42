# x *= k, until a pointer reaches the end
	.include "loop.inc"
kernel:
	shli	end, n, 4
	a	end, end, x
loop:
	lqd	t, 0(x)
	fm	t, t, k
	stqd	t, 0(x)
	ai	x, x, 16
	clgt	done, end, x
	brnz	done, loop
	bi	$lr
