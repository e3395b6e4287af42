# Stage 1: the formula as one would write it in C, with the accurate library.
#
# cosf, sqrtf and expf work in double precision, where every instruction holds
# both pipes for 7 cycles and the next in a polynomial waits 13. Each also loads
# its coefficients anew on every call.

	.include "ackley.inc"

	# Whatever must outlive a call goes in $80 and up.
	registers 80, row, fitness, count, gene, left, squares, cosines, two_pi
	registers next_register, minus_fifth, twenty, offset, mean
	.set	SAVED, next_register - 80

	function evaluate
	push_frame SAVED
	lr	row, $3
	lr	fitness, $4
	lr	count, $5
	load_floats two_pi, 6.28318531
	formula_constants minus_fifth

individual:
	lr	gene, row
	lqr	left, job_genes
	il	squares, 0
	il	cosines, 0
each_gene:
	load_scalar $3, gene
	fma	squares, $3, $3, squares
	fm	$3, $3, two_pi
	brsl	$lr, cosf
	fa	cosines, cosines, $3
	ai	gene, gene, 4
	ai	left, left, -1
	brnz	left, each_gene

	fm	$3, squares, mean
	brsl	$lr, sqrtf
	fm	$3, $3, minus_fifth
	brsl	$lr, expf
	fnms	squares, $3, twenty, offset
	fm	$3, cosines, mean
	brsl	$lr, expf
	fs	$3, squares, $3
	store_scalar $3, fitness

	lqr	$3, job_row_bytes
	a	row, row, $3
	ai	fitness, fitness, 4
	ai	count, count, -1
	brnz	count, individual
	pop_frame SAVED
	bi	$lr
	end_function
