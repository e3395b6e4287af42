# One solution. The inner loop is written out.
#
# RUN: --call kernel --set '$3=words' --set '$4=results' --set '$5=256'
# EXPECT: results:u32:4 = 18762 18143 4734 23440
# EXPECT: results+512:u32:4 = 14888 29053 3538 3544
# EXPECT: results+1008:u32:8 = 58132 23659 31044 15187 0 0 0 0
# CYCLES: 1240

	.include "../data.inc"

	registers 3, in, out, n, x, sum, left
	register_arrays 4, v

kernel:	hbrr	again, loop
loop:	each	4, lqd v+_i, 16*_i(in)
	xor	sum, v, v+1
	xor	x, v+2, v+3
	xor	sum, sum, x
	stqd	sum, 0(out)
	ai	n, n, -4
	ai	in, in, 64
	ai	out, out, 16
again:	brnz	n, loop
	bi	$lr
