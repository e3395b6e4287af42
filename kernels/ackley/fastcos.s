# Stage 2: the cosine of the inner loop is the fast one, written in line.
#
# It has 13 good bits, which is plenty to rank individuals, and takes 8 single-
# precision instructions. It counts in turns, which saves the product with 2 pi.
# With no call left in the loop, one hint serves every round: the SPU keeps a
# single hint, and cosf took it for its return.

	.include "ackley.inc"

	registers 6, gene, left, x, t
	register_arrays 5, cos_k
	registers 80, row, fitness, count, squares, cosines
	registers next_register, minus_fifth, twenty, offset, mean
	.set	SAVED, next_register - 80

	function evaluate
	push_frame SAVED
	lr	row, $3
	lr	fitness, $4
	lr	count, $5
	formula_constants minus_fifth

individual:
	hbrr	next_gene, each_gene
	cos4_turns_constants cos_k	# again each time, since the calls below may change them
	lr	gene, row
	lqr	left, job_genes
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
