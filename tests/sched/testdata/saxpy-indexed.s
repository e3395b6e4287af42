# y += k * x, counting up with one index
	.include "loop.inc"
kernel:
	shli	end, n, 4
	il	i, 0
loop:
	lqx	t, x, i
	lqx	t+1, y, i
	fma	t+1, k, t, t+1
	stqx	t+1, y, i
	ai	i, i, 16
	ceq	done, i, end
	brz	done, loop
	bi	$lr
