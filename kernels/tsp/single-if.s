# Stage 1: genes of single precision, compared as C programs usually do it:
#
#	if (a < b) return -1;
#	if (a > b) return 1;
#	return 0;
#
# The outcome is as good as random, so no hint would help. But each branch here is
# itself the return, and costs the one miss that any return from so short a function does.

	.set	GENE_BYTES, 4
	.include "tsp.inc"

	registers 3, a, b, less, greater

# int compare(qword a, qword b)
	function compare
	fcgt	less, b, a
	fcgt	greater, a, b
	il	$3, -1
	binz	less, $lr
	il	$3, 1
	binz	greater, $lr
	il	$3, 0
	bi	$lr
	end_function
