# One solution. The last iteration follows the loop.
#
# RUN: --call kernel --set '$3=words' --set '$4=results' --set '$5=256'
# EXPECT: results:u32:4 = 95779 22771 66248 49870
# EXPECT: results+2048:u32:4 = 47015 48917 60925 70174
# EXPECT: results+4080:u32:8 = 85671 49859 44468 70813 0 0 0 0
# CYCLES: 3510

	.include "../data.inc"

	registers 3, in, out, n, x, y, first, mask

kernel:	lqd	first, 0(in)
	ai	n, n, -1
	brz	n, last
	hbrr	again, loop
loop:	lqd	x, 0(in)
	lqd	y, 16(in)
	a	x, x, y
	stqd	x, 0(out)
	ai	n, n, -1
	ai	in, in, 16
	ai	out, out, 16
again:	brnz	n, loop
last:	lqd	x, 0(in)
	a	x, x, first
	stqd	x, 0(out)
	bi	$lr
