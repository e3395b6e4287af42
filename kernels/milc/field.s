# Stage 4: one array for each field, with no structs, pointers or padding.
#
# The authors ask for this layout, and could not have it without rewriting MILC. In it the
# neighbours of a run of sites are a run too, a fixed shift further on. Only at the
# lattice's edge do they wrap around, to a period earlier. Along y, with 4 by 3 sites:
#
#	site		0 1 2 3 4 5  6  7 | 8 9 10 11	shift 4, period 12
#	neighbour	4 5 6 7 8 9 10 11 | 0 1  2  3
#
# So a few large transfers replace the list, and nearly every byte moved is needed.
# The host gives shift and period in bytes, and the position of the first site in its period.

	.include "chunk.inc"
	.include "runs.inc"

	registers next_register, shift, period, position, edge, left, inside, back, from, room

	function fetch
	lqd	shift, OPERAND_SHIFT(operand)
	brnz	shift, neighbours
	get_chunk
	bi	$lr

neighbours:
	lqd	period, OPERAND_PERIOD(operand)
	lqd	position, OPERAND_POSITION(operand)
	ai	data, slot, SLOT_DATA
	mpyu	left, count, step
	sf	edge, shift, period	# from this position on, the neighbours wrap around

run:	clgt	inside, edge, position
	andc	back, period, inside	# the period if they wrap, else 0
	a	from, address, shift
	sf	from, back, from
	selb	room, period, edge, inside	# the run ends at the edge, or with the period,
	sf	room, position, room
	clgt	more, room, left
	selb	bytes, room, left, more	# or with the chunk
	get_run	from
	a	address, address, bytes
	a	position, position, bytes
	ceq	more, position, period
	andc	position, position, more
	sf	left, bytes, left
	brnz	left, run

	stqd	position, OPERAND_POSITION(operand)
	bi	$lr
	end_function

	function store
	put_chunk
	bi	$lr
	end_function

	.set	ROW_FLOATS, 6
	.include "routines.inc"
