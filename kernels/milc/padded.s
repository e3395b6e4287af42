# Stage 3: back to a struct for each site, padded so that small transfers are good ones.
#
# Matrices and vectors grow to 4 by 4 complex numbers, which is exactly a line. Each
# transfer is then one full request. The struct grows to 21 lines: at an odd stride, one
# field of successive sites visits all 16 banks of memory in turn (see ../stride).
#
# This is the authors' choice, as the rest of MILC keeps its structs. Memory runs near
# its peak, but over a third of what it moves is padding.

	.include "chunk.inc"
	.include "lists.inc"

	registers next_register, lanes, is_table

# Sets the pointers to one field of each of the chunk's structs.
.macro point_at_sites
	load_constant lanes, .long 0, 1, 2, 3
	splat	address, address
	splat	step, step
	mpya	pointer, lanes, step, address
	shli	step, step, 2
	each GROUPS-1, a pointer+_i+1, pointer+_i, step
.endm

.macro note_place site
	stqd	local, PLACES_BYTES*(\site)(places)
	ai	local, local, LINE
.endm

	function fetch
	ceqi	is_table, step, POINTER_BYTES
	brnz	is_table, neighbours
	point_at_sites
	br	gather
neighbours:
	get_pointers
gather:	move_by_list MFC_GETL_CMD, LINE
	each CHUNK, note_place _i
	bi	$lr
	end_function

	function store
	point_at_sites
	move_by_list MFC_PUTL_CMD, LINE
	bi	$lr
	end_function

	.set	ROW_FLOATS, 8
	.include "routines.inc"
