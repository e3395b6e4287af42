# Stage 2: the struct of a site holds pointers, into one array for each field.
#
# Nothing is copied now: a site's own operands already lie in runs. Its neighbours' links
# are still found as MILC finds them, through a table with a pointer for each site, so each
# is a small transfer. Those are the worst kind. Half of them straddle two lines in main
# memory, and as many do in local store, and each piece is a request that takes a whole
# line's time.

	.include "chunk.inc"
	.include "runs.inc"
	.include "lists.inc"

	# A matrix starts at byte 0 or 8 of a quadword, so five quadwords hold its 72 bytes.
	.set	COVER, 80
	register_arrays GROUPS, lead

# Notes the place of one site's matrix, and moves local on to the next.
.macro note_place site
	rotqbyi	place, lead+(\site)/4, 4*((\site)%4)
	a	place, place, local
	ai	local, local, COVER
	stqd	place, PLACES_BYTES*(\site)(places)
.endm

	function fetch
	ceqi	more, step, POINTER_BYTES
	brnz	more, gather
	get_chunk
	bi	$lr

gather:	get_pointers
	each GROUPS, andi lead+_i, pointer+_i, 15
	each GROUPS, andi pointer+_i, pointer+_i, -16
	move_by_list MFC_GETL_CMD, COVER
	each CHUNK, note_place _i
	bi	$lr
	end_function

	function store
	put_chunk
	bi	$lr
	end_function

	.set	ROW_FLOATS, 6
	.include "routines.inc"
