# One solution. The arithmetic is unchanged.
#
# RUN: --call kernel --set '$3=words' --set '$4=results' --set '$5=256'
# EXPECT: results:u32:4 = 101028 34551 60681 105093
# EXPECT: results+2048:u32:4 = 131481 141426 74217 16620
# EXPECT: results+4080:u32:8 = 155985 115026 72723 107346 0 0 0 0
# CYCLES: 4040

	.include "../data.inc"

	registers 3, in, out, n, x, y, quad, insert

kernel:	hbrr	again, loop
loop:	lqd	x, 0(in)
	a	y, x, x
	a	x, x, y
	stqd	x, 0(out)
	ai	n, n, -1
	ai	in, in, 16
	ai	out, out, 16
again:	brnz	n, loop
	bi	$lr
