# Stage 4: four genes to a vector, and eight individuals at a time.
#
# The scalar loop is one chain of instructions, each waiting 6 cycles for the one
# before. Vectors do four times the work in the same chain. Eight chains side by
# side then fill the waits, and the even pipe issues in every cycle.
#
# The root and the exponentials would be a lone chain again, so they are put off
# to a second pass over the sums, with one individual in each word.

	.include "ackley.inc"

	.set	WAYS, 8
	.set	MOST, 512		# individuals in one call

	.section .bss
	.balign	16
square_sums:
	.space	4 * MOST
cosine_sums:
	.space	4 * MOST

	registers 3, rows, fitness, count, row_bytes, column, done, left, sums, padding
	registers next_register, evens, odds
	register_arrays WAYS, squares, cosines, x, cosine, t, row
	register_arrays 5, cos_k
	# The second pass takes over the registers of the first.
	registers row, minus_fifth, twenty, offset, mean
	register_arrays 7, exp_k

# Adds neighbouring words of 2n vectors from v, into n. Twice over, it leaves the
# totals of four vectors in the words of one.
.macro add_neighbours v, n
	each \n, shufb x+_i, \v+2*_i, \v+2*_i+1, evens
	each \n, shufb t+_i, \v+2*_i, \v+2*_i+1, odds
	each \n, fa \v+_i, x+_i, t+_i
.endm

	function evaluate
	hbrr	next_column, each_column
	lqr	row_bytes, job_row_bytes
	lqr	padding, job_genes
	cos4_turns_constants cos_k
	load_constant evens, .long 0x00010203, 0x08090a0b, 0x10111213, 0x18191a1b
	orbi	odds, evens, 4
	# Each zero that pads a row adds a cosine of exactly 1. The sums start that much lower.
	shli	padding, padding, 2
	sf	padding, row_bytes, padding	# -4 for each zero
	csflt	padding, padding, 4		# and so -1/4, in each of four words
	splat	padding, padding
	lr	left, count
	ila	sums, square_sums

	# The last group may reach past count. It works on stale rows, and no one reads those results.
group:
	.set	way, 0
	.rept	WAYS
	lr	row+way, rows
	lqd	x+way, 0(rows)
	a	rows, rows, row_bytes
	il	squares+way, 0
	lr	cosines+way, padding
	.set	way, way + 1
	.endr
	il	column, 0

	.balign	8
each_column:
	ai	column, column, 16
	ceq	done, column, row_bytes
	cos4_turns cosine, x, cos_k, t, WAYS
	each WAYS, fa cosines+_i, cosines+_i, cosine+_i
	# The last use of each x pairs with the load of the next.
	.set	way, 0
	.rept	WAYS
	fma	squares+way, x+way, x+way, squares+way
	lqx	x+way, row+way, column
	.set	way, way + 1
	.endr
next_column:
	brz	done, each_column

	# cosines follows squares in the registers, so both are summed at once.
	add_neighbours squares, WAYS
	add_neighbours squares, WAYS/2
	ai	left, left, -WAYS
	cgti	done, left, 0
	each 2, stqd squares+_i, 16*_i(sums)
	each 2, stqd squares+2+_i, 4*MOST+16*_i(sums)
	ai	sums, sums, 4 * WAYS
	brnz	done, group

	formula_constants minus_fifth
	exp4_fast_constants exp_k
	ila	sums, square_sums
finish:					# 4 * WAYS individuals
	each WAYS, lqd squares+_i, 16*_i(sums)
	each WAYS, lqd cosines+_i, 4*MOST+16*_i(sums)
	each 2*WAYS, fm squares+_i, squares+_i, mean
	sqrt4_fast squares, squares, x, WAYS
	each WAYS, fm squares+_i, squares+_i, minus_fifth
	exp4_fast squares, squares, exp_k, x, WAYS
	exp4_fast cosines, cosines, exp_k, x, WAYS
	hbrr	next_finish, finish	# a hint reaches only 255 instructions ahead
	each WAYS, fnms squares+_i, squares+_i, twenty, offset
	each WAYS, fs squares+_i, squares+_i, cosines+_i
	ai	count, count, -4 * WAYS
	ai	sums, sums, 16 * WAYS
	cgti	done, count, 0
	each WAYS, stqd squares+_i, 16*_i(fitness)
	ai	fitness, fitness, 16 * WAYS
next_finish:
	brnz	done, finish
	bi	$lr
	end_function
