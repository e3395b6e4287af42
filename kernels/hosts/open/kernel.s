# Prints the two numbers that the host passes as argp and envp, and exits with their product.

	.section .rodata
format:	.string	"SPE: multiplying %d by %d\n"

	.text
	.global	main
main:
	stqd	$lr, 16($sp)
	stqd	$sp, -48($sp)
	ai	$sp, $sp, -48

	rotqbyi	$4, $4, 4		# each has 64 bits; take the low word
	rotqbyi	$5, $5, 4
	mpy	$6, $4, $5
	stqd	$6, 32($sp)
	ila	$3, format
	brsl	$lr, printf

	lqd	$3, 32($sp)
	ai	$sp, $sp, 48
	lqd	$lr, 16($sp)
	bi	$lr
