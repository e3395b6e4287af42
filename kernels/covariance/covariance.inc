# What the stages share. A stage defines
#
#	accumulate(a, b, pixels, row_bytes)
#
# which adds to the tile at "sums" the products of TILE bands from a with TILE bands
# from b, for each of some pixels. A pixel's bands are one row of floats.

	.include "simd.inc"

	.set	TILE, 64
	.set	TILE_ROW_BYTES, 4 * TILE
	.set	TILE_BYTES, TILE * TILE_ROW_BYTES
