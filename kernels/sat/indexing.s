# Stage 2: simpler indexing.
#
# A pointer walks the list, and the list holds the clauses' addresses. That takes two
# shifts and two additions, 12 cycles, off the chain that leads to the first read.

	.include "sat.inc"

	function update
	hbrr	again, each_clause
	biz	count, $lr
each_clause:
	load_scalar clause, list
	ai	list, list, 4
	ai	count, count, -1
	visit	clause
	biz	count, $lr
again:
	br	each_clause
	end_function
