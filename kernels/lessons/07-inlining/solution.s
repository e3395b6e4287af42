# One solution. The function's body stands where its call was.
#
# RUN: --call kernel --set '$3=words' --set '$4=results' --set '$5=256'
# EXPECT: results:u32:4 = 49738 14979 26754 52412
# EXPECT: results+2048:u32:4 = 65194 58421 20722 8054
# EXPECT: results+4080:u32:8 = 44694 57125 29161 52773 0 0 0 0
# CYCLES: 4570

	.include "../data.inc"

	registers 3, in, out, n, x, limit, mask, link

kernel:	hbrr	again, loop
loop:	lqd	x, 0(in)
	rotmi	mask, x, -1
	xor	x, x, mask
	stqd	x, 0(out)
	ai	n, n, -1
	ai	in, in, 16
	ai	out, out, 16
again:	brnz	n, loop
	bi	$lr
