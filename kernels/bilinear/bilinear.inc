# What both stages share with driver.s. A stage defines
#
#	warp()		fills result from window, as the fields of tile say
#
# The result's pixel (x, y) comes from the window at (u, v), which moves by a fixed
# step for each x and another for each y. It is a blend of the four pixels around:
#
#	upper = (1 - across) * window[row][column]     + across * window[row][column + 1]
#	lower = (1 - across) * window[row + 1][column] + across * window[row + 1][column + 1]
#	value = (1 - down) * upper + down * lower
#
# u and v are fixed-point numbers. Their high halves are column and row, and their
# low halves the fractions across and down. That suits the multiplier, which takes
# halfwords: mpyu the low ones, mpyhhu the high, and mpyhhau adds the high ones'
# product to its target. For 1 - f the stages take the complement of f's bits,
# which is 1/65536 less.

	.include "simd.inc"

# A tile from the host, a quadword for each field. Numbers are in all four words.
	.set	TILE_WINDOW, 0			# addresses in main memory
	.set	TILE_RESULT, 16
	.set	TILE_WINDOW_BYTES, 32
	.set	TILE_RESULT_BYTES, 48
	.set	TILE_WIDTH, 64			# of the result, a multiple of 16
	.set	TILE_PITCH, 80			# the bytes of a window's row, a multiple of 16
	.set	TILE_U, 96			# the fields of an axis, below
	.set	TILE_V, 160
	.set	TILE_BYTES, 256

	.set	AXIS_START, 0			# for the first four pixels
	.set	AXIS_ACROSS, 16			# the step for one pixel to the right
	.set	AXIS_WRAP, 32			# what more it takes to pass from a row's end to the next row
	.set	AXIS_LIMIT, 48			# the last position in the window

# Four registers: the address of the window, plus what leads to the quadword of the
# upper left pixel, the quadword after it, and the two below those.
.macro load_corners first
	lqr	\first+2, tile + TILE_PITCH
	ila	\first, window
	ila	\first+1, window + 16
	a	\first+3, \first+2, \first+1
	a	\first+2, \first+2, \first
.endm

# Three registers, for making the shuffle that takes a pixel and its right-hand neighbour
# from two quadwords. The first copies the low byte of column to the start of each
# halfword. The second, added to that, makes the control bytes
#
#	column, 0xe0, column + 1, 0xe0
#
# 0xe0 gives the byte 0x80, so each halfword will be its pixel plus a half, with 8 bits
# of fraction: the rounding costs nothing. The third selects low halfwords.
.macro load_patterns first
	load_constant \first, .long 0x01800180, 0x05800580, 0x09800980, 0x0d800d80
	load_word \first+1, 0x00e001e0
	fsmbi	\first+2, 0x3333
.endm

# Three registers: the masks that select words 1, 2 and 3.
.macro load_lanes first
	each 3, fsmbi \first+_i, 0x0f00 >> (4*_i)
.endm
