# Stage 3: the square root and the two exponentials are fast and in line too.
#
# Now nothing is called, so there is no frame and the constants are loaded once.
# The two exponentials do not depend on each other, and are interleaved.

	.include "ackley.inc"

	registers 3, row, fitness, count, row_bytes, genes, gene, left, x
	registers next_register, squares, cosines	# neighbours, for exp4_fast
	registers next_register, minus_fifth, twenty, offset, mean
	register_arrays 7, cos_k, exp_k, t

	function evaluate
	hbrr	next_gene, each_gene
	lqr	row_bytes, job_row_bytes
	lqr	genes, job_genes
	formula_constants minus_fifth
	cos4_turns_constants cos_k
	exp4_fast_constants exp_k

individual:
	lr	gene, row
	lr	left, genes
	il	squares, 0
	il	cosines, 0
each_gene:
	load_scalar x, gene
	fma	squares, x, x, squares
	cos4_turns x, x, cos_k, t
	ai	gene, gene, 4
	ai	left, left, -1
	fa	cosines, cosines, x
next_gene:
	brnz	left, each_gene

	fm	squares, squares, mean
	fm	cosines, cosines, mean
	sqrt4_fast squares, squares, t
	fm	squares, squares, minus_fifth
	exp4_fast squares, squares, exp_k, t, 2
	fnms	x, squares, twenty, offset
	fs	x, x, cosines
	store_scalar x, fitness

	a	row, row, row_bytes
	ai	fitness, fitness, 4
	ai	count, count, -1
	brnz	count, individual
	bi	$lr
	end_function
