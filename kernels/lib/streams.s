# The standard streams, as variables:  lqr $3, stderr

.macro stream name, number
	.weak	\name
	.type	\name, @object
\name:	.long	\number, 0, 0, 0
	.size	\name, . - \name
.endm

	.section .rodata
	.balign	16
	.global	stdin
	stream	stdin, 1
	.global	stdout
	stream	stdout, 2
	.global	stderr
	stream	stderr, 3
