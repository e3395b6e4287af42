# One solution. Each step is done for all four before the next.
#
# RUN: --call kernel --set '$3=words' --set '$4=results' --set '$5=256'
# EXPECT: results:u32:4 = 269409 92137 161817 280249
# EXPECT: results+2048:u32:4 = 350617 377137 197913 44321
# EXPECT: results+4080:u32:8 = 415961 306737 193929 286257 0 0 0 0
# CYCLES: 1440

	.include "../data.inc"

	registers 3, in, out, n, x
	register_arrays 4, v

kernel:	hbrr	again, loop
loop:	each	4, lqd v+_i, 16*_i(in)
	each	4, shli v+_i, v+_i, 3
	each	4, ai v+_i, v+_i, 1
	each	4, stqd v+_i, 16*_i(out)
	ai	n, n, -4
	ai	in, in, 64
	ai	out, out, 64
again:	brnz	n, loop
	bi	$lr
