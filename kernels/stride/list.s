# Stage 3: one list command for the whole batch.
#
# The queue never fills, so the SPU would be free to compute while the lines arrive;
# ../milc relies on that. An MFC starts an element only every 57 cycles, so it takes
# at least four SPEs to keep memory busy this way. The banks do not care how a request was made.

	.include "fetch.inc"

	.set	LIST_BYTES, 8 * BATCH

	.section .bss
	.balign	16
lists:	.space	2 * LIST_BYTES		# one for each tag: the MFC reads a list as it goes

	registers next_register, list, elements, increment, pattern, size

.macro store_two index
	stqd	elements, 16*\index(list)
	a	elements, elements, increment
.endm

	function fetch
	mpyui	list, tag, LIST_BYTES
	ila	size, lists
	a	list, list, size

	# An element is a size and the low word of an address, so a quadword holds two.
	# The host's buffer does not cross a multiple of 4 GiB, and the high word never changes.
	il	size, LINE
	load_constant pattern, .long 0x00010203, 0x14151617, 0x00010203, 0x14151617
	shufb	elements, size, ea, pattern	# size, ea, size, ea
	load_constant pattern, .long 0x80808080, 0x80808080, 0x80808080, 0x00010203
	shufb	increment, step, step, pattern	# 0, 0, 0, step
	a	elements, elements, increment
	rotqbyi	pattern, increment, 8
	or	increment, increment, pattern
	a	increment, increment, increment	# 0, 2 step, 0, 2 step
	each BATCH/2, store_two _i

	shli	size, count, 3
	dma_list MFC_GETL_CMD, lines, ea, list, size, tag
	bi	$lr
	end_function
