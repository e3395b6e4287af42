# One solution. The branch comes first in a hint, and then its target.
#
# RUN: --call kernel --set '$3=words' --set '$4=results' --set '$5=256'
# EXPECT: results:u32:4 = 8370056 8604203 8812738 8301250
# CYCLES: 2720

	.include "../data.inc"

	registers 3, in, out, n, x, sum

kernel:	il	sum, 0
	hbrr	again, loop
loop:	lqd	x, 0(in)
	a	sum, sum, x
	ai	n, n, -1
	ai	in, in, 16
again:	brnz	n, loop
	stqd	sum, 0(out)
	bi	$lr
