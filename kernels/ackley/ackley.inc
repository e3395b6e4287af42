# What the stages of Ackley's function share. For n genes x it is
#
#	20 + e - 20 exp(-0.2 sqrt(mean(x^2))) - exp(mean(cos(2 pi x)))

	.include "math.inc"

	.section .bss
	.balign	16
one_over_n:
	.space	16

# Works out 1/n once, in every word.
	function prepare
	push_frame
	lqr	$3, job_genes
	cuflt	$3, $3, 0
	brsl	$lr, recipf
	splat	$3, $3
	stqr	$3, one_over_n
	pop_frame
	bi	$lr
	end_function

# Four registers from k = the constants of the formula.
.macro formula_constants k
	load_floats \k, -0.2, 20, 22.7182818
	lqr	$(\k+3), one_over_n
.endm
