# Stage 1: the loop as one would write it first.
#
#	for (i = 0; i < count; i++)
#		visit(&clauses[list[i]]);
#
# The lists hold the clauses' numbers, and each round works out two addresses.

	.include "sat.inc"

	registers clause+1, i, address, number

	function update
	hbrr	again, each_clause
	il	i, 0
	biz	count, $lr
each_clause:
	shli	address, i, 2
	a	address, list, address
	load_scalar number, address
	shli	clause, number, 4
	a	clause, clauses, clause
	visit	clause
	ai	i, i, 1
	cgt	more, count, i
	biz	more, $lr		# one miss leaves both the loop and the function
again:
	br	each_clause
	end_function
