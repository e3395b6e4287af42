# What every problem works on: 1,024 quadwords of numbers from 0 to 32,767.
	.data
	.align	7
	.global	data
data:
	.set	seed, 1
	.rept	4096
	.set	seed, (seed * 1103515245 + 12345) & 0x7fffffff
	.long	seed >> 16
	.endr
	.text
	.align	7
