# A tile is 64 x 64 numbers, row after row. Every stage defines
#
#	multiply_tile(a, b, c)		c += a x b, for three tiles in local store
#
# and driver.s calls it for all the tiles of a large matrix.

	.include "simd.inc"

	.ifndef	NUMBER_BYTES
	.set	NUMBER_BYTES, 4
	.endif
	.set	SIDE, 64
	.set	LANES, 16 / NUMBER_BYTES	# numbers in a quadword
	.set	ROW_BYTES, SIDE * NUMBER_BYTES
	.set	TILE_BYTES, SIDE * ROW_BYTES
	.set	TILE_SHIFT, 13 + NUMBER_BYTES / 4	# TILE_BYTES is 2 to this power
