# What driver.s and a stage agree on.
#
# An operand is a matrix or a vector at every site. The driver takes the sites a chunk at
# a time, and for each operand it calls one of the stage's two functions:
#
#   fetch  starts to bring an input's chunk into a slot of local store, and notes the
#          place at which each site's value will lie
#   store  starts to write back the chunk of results that is in a slot
#
# Pointers to main memory have 32 bits, as in a 32-bit PPE program.

	.include "simd.inc"
	.include "dma.inc"

	.set	CHUNK, 32		# sites; that many matrices or vectors fill whole lines
	.set	LINE, 128
	.set	MOST_INPUTS, 6
	.set	PLACES_BYTES, 16 * MOST_INPUTS	# a site's places: a quadword for each input

	# The host's description of an operand, a quadword for each field.
	.set	OPERAND_ADDRESS, 0	# of the next chunk's first site
	.set	OPERAND_STEP, 16	# bytes from a site to the next
	.set	OPERAND_SHIFT, 32	# these three are for field.s
	.set	OPERAND_PERIOD, 48
	.set	OPERAND_POSITION, 64
	.set	OPERAND_BYTES, 80
	# An operand with this step holds no values, but pointers to the neighbours' values.
	.set	POINTER_BYTES, 4

	.set	SLOT_POINTERS, 0
	.set	SLOT_LIST, SLOT_POINTERS + POINTER_BYTES * CHUNK
	.set	SLOT_DATA, SLOT_LIST + 8 * CHUNK
	.set	SLOT_BYTES, SLOT_DATA + 2 * LINE * CHUNK	# at worst, each site has two lines to itself

	.set	POINTER_TAG, 2		# 0 and 1 go with the driver's two buffers

	# The arguments of fetch and store.
	registers 3, operand, address, step, count, slot, tag, places
