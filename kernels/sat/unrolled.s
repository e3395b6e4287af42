# Stage 3: unrolled by 4.
#
# One load now brings four addresses, and their rotations overlap. The padding of the
# lists saves a loop for the remainder, at the price of some visits that do nothing.
# The visits themselves still run one after another.

	.include "sat.inc"

	function update
	hbrr	again, each_group
	biz	count, $lr
each_group:
	lqd	clause, 0(list)
	ai	list, list, 16
	ai	count, count, -4
	cgti	more, count, 0
	each 3, rotqbyi clause+1+_i, clause, 4+4*_i
	each 4, visit clause+_i
	biz	more, $lr
again:
	br	each_group
	end_function
