# The DMA, which every stage shares. The SPEs take the tiles of the matrix in turn,
# and for each the whole cube streams through local store.
#
# With BUFFERS = 1 the SPU waits for each chunk. With 2, the next chunk is on its
# way into the other buffer while this one is worked on.

	.include "dma.inc"
	.include "covariance.inc"
	.global	sums

	.ifndef	BUFFERS
	.set	BUFFERS, 1
	.endif
	.set	CHUNK, 48 * 1024		# whole pixels, for rows of 1 to 4 tiles
	.set	BUFFER_BYTES, CHUNK + 1024	# a stage may load one row ahead

	.section .bss
	.balign	128
job:					# from the host, a quadword for each field
job_cube:	.space 16
job_matrix:	.space 16		# where the tiles go, one after another
job_pixels:	.space 16
job_chunk:	.space 16		# the pixels in CHUNK bytes
job_side:	.space 16		# the tiles along a side of the matrix
job_spes:	.space 16
	.set	JOB_BYTES, . - job
	.balign	128
sums:	.space	TILE_BYTES
buffers: .space	BUFFERS * BUFFER_BYTES

	# These survive calls. A buffer has the tag of its number.
	registers 80, tile, a_offset, b_offset, row_bytes, cube, left, fetched, pixels, tag
	.set	SAVED, next_register - 80
	registers 7, address, bytes, mask, side, ea, other

# rt = the buffer whose number is in which.
.macro buffer_address rt, which
	ila	\rt, buffers
	ila	$78, BUFFER_BYTES
	mpyu	$78, $78, \which
	a	\rt, \rt, $78
.endm

# Starts to fetch the next chunk. It has "fetched" pixels, which may be none.
.macro fetch_chunk which
	lqr	fetched, job_chunk
	clgt	mask, fetched, left
	selb	fetched, fetched, left, mask
	sf	left, fetched, left
	mpyu	bytes, fetched, row_bytes
	buffer_address address, \which
	dma_large MFC_GET_CMD, address, cube, bytes, \which
	ea_add	cube, cube, bytes
.endm

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	rotqbyi	tile, $3, 4
	ila	address, job
	il	bytes, JOB_BYTES
	il	tag, 0
	dma_get	address, $4, bytes, tag
	dma_wait tag
	br	any_tile

each_tile:
	mpyui	row_bytes, side, TILE_ROW_BYTES
	# The tile's row and column, as offsets in a pixel: a division, by subtraction.
	il	a_offset, -TILE_ROW_BYTES
	mpyui	b_offset, tile, TILE_ROW_BYTES
1:	ai	a_offset, a_offset, TILE_ROW_BYTES
	sf	b_offset, row_bytes, b_offset
	cgti	mask, b_offset, -1
	brnz	mask, 1b
	a	b_offset, b_offset, row_bytes

	hbrr	3f, 2f
	ila	address, sums
	il	bytes, TILE
	il	mask, 0
2:	each TILE/4, stqd mask, 16*_i(address)
	ai	bytes, bytes, -1
	ai	address, address, TILE_ROW_BYTES
3:	brnz	bytes, 2b

	lqr	cube, job_cube
	lqr	left, job_pixels
	fetch_chunk tag
each_chunk:
	lr	pixels, fetched
	.if	BUFFERS == 2
	xori	other, tag, 1
	fetch_chunk other
	.endif
	dma_wait tag
	buffer_address address, tag
	a	$3, address, a_offset
	a	$4, address, b_offset
	lr	$5, pixels
	lr	$6, row_bytes
	brsl	$lr, accumulate
	.if	BUFFERS == 2
	xori	tag, tag, 1
	.else
	fetch_chunk tag
	.endif
	brnz	fetched, each_chunk

	lqr	ea, job_matrix
	il	bytes, TILE_BYTES
	mpyu	mask, tile, bytes
	ea_add	ea, ea, mask
	ila	address, sums
	dma_put	address, ea, bytes, tag
	dma_wait_all
	lqr	mask, job_spes
	a	tile, tile, mask
any_tile:
	lqr	side, job_side
	mpyu	mask, side, side
	clgt	mask, mask, tile
	brnz	mask, each_tile
	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
