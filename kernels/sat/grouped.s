# Stage 4: four reads, then four changes, then four writes.
#
# A load takes 6 cycles, and the SPU runs in order. Four loads in a row wait out those
# cycles together. A compiler may not move them so, because a store might be to the
# same place. For the states we know better: no clause is in a list twice.
#
# Two clauses can depend on the same variable, though, and the second would then read
# its score too soon. So each score first takes the new value of any earlier one that
# has its address.

	.include "sat.inc"

	function update
	hbrr	again, each_group
	lqd	clause, 0(list)
	biz	count, $lr
	.balign	8
each_group:
	ai	count, count, -4
	lqd	state, STATE(clause)
	each 3, rotqbyi clause+1+_i, clause, 4+4*_i
	each 3, lqd state+1+_i, STATE(clause+1+_i)
	cgti	more, count, 0
	ai	list, list, 16

	each 4, a other+_i, state+_i, bias
	each 4, a state+_i, state+_i, amount
	each_pair 4, "clgt mask+_i, other+_i, last_address", "stqd state+_i, STATE(clause+_i)"
	each 4, ceq advance+_i, other+_i, minus_one
	each 4, selb other+_i, other+_i, spare, mask+_i
	each_pair 4, "andi advance+_i, advance+_i, 16", "lqd score+_i, SCORE(other+_i)"

	# While the scores load: list the changed clauses, and compare the addresses.
	# same is for 1 and 0, then 2 and 0 or 1, then 3 and 0, 1 or 2.
	ceq	same, other+1, other
	stqd	clause, 0(changed)
	a	changed, changed, advance
	lqd	clause, 0(list)			# for the next round
	each 2, ceq same+1+_i, other+2, other+_i
	a	advance+1, changed, advance+1	# from here on, where the next goes
	stqd	clause+1, 0(changed)
	each 2, ceq same+3+_i, other+3, other+_i
	a	advance+2, advance+1, advance+2
	stqd	clause+2, 0(advance+1)
	a	score, score, step
	ceq	same+5, other+3, other+2
	a	changed, advance+2, advance+3
	stqd	clause+3, 0(advance+2)

	selb	score+1, score+1, score, same
	selb	score+2, score+2, score, same+1
	a	score+1, score+1, step
	selb	score+3, score+3, score, same+3
	selb	score+2, score+2, score+1, same+2
	stqd	score, SCORE(other)
	selb	score+3, score+3, score+1, same+4
	stqd	score+1, SCORE(other+1)
	a	score+2, score+2, step
	selb	score+3, score+3, score+2, same+5
	stqd	score+2, SCORE(other+2)
	a	score+3, score+3, step
	stqd	score+3, SCORE(other+3)
	biz	more, $lr
again:
	br	each_group
	end_function
