# Stage 3: genes of double precision, compared by tests as in stage 1.
#
# The original Cell cannot compare doubles. Each test is a subtraction, which holds
# both pipes for 7 cycles and delivers after 13, and then a look at the sign.
# The difference of equal numbers is +0.

	.set	GENE_BYTES, 8
	.include "tsp.inc"

	registers 3, result, b, a, negative

# int compare(qword a, qword b)
	function compare
	lr	a, $3
	dfs	negative, a, b
	il	result, -1
	rotmai	negative, negative, -31
	binz	negative, $lr		# a < b
	dfs	negative, b, a
	il	result, 1
	rotmai	negative, negative, -31
	binz	negative, $lr		# a > b
	il	result, 0
	bi	$lr
	end_function
