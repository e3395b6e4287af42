# The data of every lesson. Each defines  kernel(in, out, n),  where n counts quadwords of input.

	.include "simd.inc"

	.set	QUADWORDS, 400			# more than any lesson uses

	.data
	.balign	128
words:						# random, below 65,536
	.set	state, 1
	.rept	4 * QUADWORDS
	.set	state, (state * 1103515245 + 12345) & 0x7fffffff
	.long	state >> 15
	.endr

floats:						# random, from 1 to 2, with 11 bits
	.rept	4 * QUADWORDS
	.set	state, (state * 1103515245 + 12345) & 0x7fffffff
	.long	0x3f800000 + ((state >> 21) << 13)
	.endr

	.bss
	.balign	128
results:
	.space	16 * QUADWORDS

	.text
	.balign	8
