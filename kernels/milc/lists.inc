# Transfers by list: a small DMA for each site, all in one command. Separate commands
# would fill the MFC's queue of 16, and the SPU would wait for it when it could compute.

	.set	GROUPS, CHUNK / 4
	registers next_register, list, list_bytes, local, remote, sizes, first_two, last_two
	register_arrays GROUPS, pointer, elements	# a register of pointers has four sites

# Loads the chunk's pointers from the table at address. It has to wait for them, but the
# chunk before is still arriving, so memory has work meanwhile.
.macro get_pointers
	ai	local, slot, SLOT_POINTERS
	rotqmbyi remote, address, -4
	il	sizes, POINTER_BYTES * CHUNK
	il	list, POINTER_TAG
	dma_get	local, remote, sizes, list
	dma_wait list
	each GROUPS, lqd pointer+_i, 16*_i(local)
.endm

# Starts a list command that moves a constant number of bytes at each pointer. In local
# store the pieces follow one another, from local.
.macro move_by_list command, bytes
	load_constant first_two, .long 0x00010203, 0x10111213, 0x00010203, 0x14151617
	load_constant last_two, .long 0x00010203, 0x18191a1b, 0x00010203, 0x1c1d1e1f
	ai	list, slot, SLOT_LIST
	il	sizes, \bytes
	each GROUPS, shufb elements+_i, sizes, pointer+_i, first_two	# size, pointer, size, pointer
	each GROUPS, stqd elements+_i, 32*_i(list)
	each GROUPS, shufb elements+_i, sizes, pointer+_i, last_two
	each GROUPS, stqd elements+_i, 32*_i+16(list)
	shli	list_bytes, count, 3
	ai	local, slot, SLOT_DATA
	il	remote, 0		# the high word of every address
	dma_list \command, local, remote, list, list_bytes, tag
.endm
