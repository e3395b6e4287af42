# A hint names one branch and its target, and the SPU then fetches from there. It stays in force
# until another replaces it, so it goes before the loop, not in it. Now only the last iteration
# misses.
#
# A hint needs 18 cycles to take effect, and must be within 255 instructions of its branch.
#
# RUN: --call kernel --set '$3=words' --set '$4=results' --set '$5=256'
# EXPECT: results:u32:4 = 33677 11518 20228 35032
# EXPECT: results+2048:u32:4 = 43828 47143 24740 5541
# EXPECT: results+4080:u32:8 = 51996 38343 24242 35783 0 0 0 0
# CYCLES: 3126

	.include "../data.inc"

	registers 3, in, out, n, x, sum

kernel:	hbrr	again, loop
loop:	lqd	x, 0(in)
	ai	x, x, 1
	stqd	x, 0(out)
	ai	n, n, -1
	ai	in, in, 16
	ai	out, out, 16
again:	brnz	n, loop
	bi	$lr
