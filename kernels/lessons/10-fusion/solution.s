# One solution. One load and one store serve both steps.
#
# RUN: --call kernel --set '$3=words' --set '$4=results' --set '$5=256'
# EXPECT: results:u32:4 = 115 2 252 40
# EXPECT: results+2048:u32:4 = 204 217 92 91
# EXPECT: results+4080:u32:8 = 228 57 78 57 0 0 0 0
# CYCLES: 4040

	.include "../data.inc"

	registers 3, in, out, n, x, left, to

kernel:	hbrr	again, loop
loop:	lqd	x, 0(in)
	andi	x, x, 255
	sfi	x, x, 255
	stqd	x, 0(out)
	ai	n, n, -1
	ai	in, in, 16
	ai	out, out, 16
again:	brnz	n, loop
	bi	$lr
