# Fetches a window of the picture, has the stage's warp() make a tile of the result
# from it, and puts that back. A picture of 256 by 256 is a single tile.
#
# As in the paper there is one buffer of each kind, and the SPU waits for every
# transfer. The SPEs take the tiles in turn.

	.include "bilinear.inc"
	.include "dma.inc"

	.section .bss
	.global	tile, window, result
	.balign	128
job:					# from the host, a quadword for each field
job_tiles:	.space 16		# their address
job_count:	.space 16
job_spes:	.space 16
	.set	JOB_BYTES, . - job
	.balign	128
tile:	.space	TILE_BYTES
window:	.space	128 * 1024
	.space	128			# a stage may load a little past the window, and store a little before the result
result:	.space	64 * 1024

	registers 80, number, tag	# these survive calls
	.set	SAVED, next_register - 80
	registers 5, address, ea, bytes, count, more, offset

# Moves a buffer whose address in main memory and size are fields of the tile.
.macro move command, buffer, ea_field, bytes_field
	ila	address, \buffer
	lqr	ea, tile + \ea_field
	lqr	bytes, tile + \bytes_field
	dma_large \command, address, ea, bytes, tag
	dma_wait tag
.endm

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	rotqbyi	number, $3, 4
	il	tag, 0
	ila	address, job
	il	bytes, JOB_BYTES
	dma_get	address, $4, bytes, tag
	dma_wait tag

each_tile:
	lqr	count, job_count
	clgt	more, count, number
	brz	more, finished
	lqr	ea, job_tiles
	mpyui	offset, number, TILE_BYTES
	ea_add	ea, ea, offset
	ila	address, tile
	il	bytes, TILE_BYTES
	dma_get	address, ea, bytes, tag
	dma_wait tag

	move	MFC_GET_CMD, window, TILE_WINDOW, TILE_WINDOW_BYTES
	brsl	$lr, warp
	move	MFC_PUT_CMD, result, TILE_RESULT, TILE_RESULT_BYTES

	lqr	count, job_spes
	a	number, number, count
	br	each_tile

finished:
	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
