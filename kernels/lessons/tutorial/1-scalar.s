# results[i] = x * x + 1 for each single x of an array, as one would first write it.
#
# RUN: --call kernel --set '$3=floats' --set '$4=results' --set '$5=256'
# EXPECT: results:f32:4 = 4.3135376 2.6793528 2.3414345 2.265625
# EXPECT: results+4080:f32:8 = 2.2832642 3.2470713 4.8798227 3.8939857 0 0 0 0

	.include "../data.inc"

	registers 3, in, out, n, one, x, quad, insert

kernel:	ilhu	one, 0x3f80		# 1.0
	shli	n, n, 2			# numbers, not quadwords
loop:	lqd	x, 0(in)
	rotqby	x, x, in
	fma	x, x, x, one
	lqd	quad, 0(out)
	cwd	insert, 0(out)
	shufb	quad, x, quad, insert
	stqd	quad, 0(out)
	ai	in, in, 4
	ai	out, out, 4
	ai	n, n, -1
	brnz	n, loop
	bi	$lr
