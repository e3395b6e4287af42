# Exercise. This computes 8x + 1 for every word. Meet the budget by moving instructions, without
# adding any.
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
loop:	lqd	v+0, 0(in)
	shli	v+0, v+0, 3
	ai	v+0, v+0, 1
	stqd	v+0, 0(out)
	lqd	v+1, 16(in)
	shli	v+1, v+1, 3
	ai	v+1, v+1, 1
	stqd	v+1, 16(out)
	lqd	v+2, 32(in)
	shli	v+2, v+2, 3
	ai	v+2, v+2, 1
	stqd	v+2, 32(out)
	lqd	v+3, 48(in)
	shli	v+3, v+3, 3
	ai	v+3, v+3, 1
	stqd	v+3, 48(out)
	ai	n, n, -4
	ai	in, in, 64
	ai	out, out, 64
again:	brnz	n, loop
	bi	$lr
