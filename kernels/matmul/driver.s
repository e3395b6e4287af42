# C += A x B for matrices of many tiles, with the stage's multiply_tile.
#
# Each tile is one piece of main memory. The tiles of A and C follow one another row
# by row and those of B column by column, so a tile of C needs a run of each.
# The SPEs take the tiles of C in turn, and share nothing that they write.
#
# Everything has two buffers, and the transfers run one product ahead.

	.include "dma.inc"
	.include "tile.inc"

	.section .bss
	.balign	128
job:					# from the host, a quadword for each field
job_a:		.space 16
job_b:		.space 16
job_c:		.space 16
job_tiles:	.space 16		# along a side
job_spes:	.space 16
	.set	JOB_BYTES, . - job
	.balign	128
buffers:	.space 6 * TILE_BYTES	# a, a, b, b, c, c
	.set	A_BUFFERS, 0
	.set	B_BUFFERS, 2
	.set	C_BUFFERS, 4

	# Tags 0 and 1 go with the buffers of a and b, and 2 and 3 with those of c.
	# "next" describes the product being fetched, and "now" the one being computed.
	registers 80, tiles, i, j, k, next_tag, next_c_tag, next_c_ea, now_tag, now_c_tag, now_c_ea, now_is_last, more
	.set	SAVED, next_register - 80
	registers 6, address, ea, offset, bytes, mask

# rt = the one of two buffers that goes with a tag.
.macro buffer_address rt, first, tag
	andi	\rt, \tag, 1
	ai	\rt, \rt, \first
	shli	\rt, \rt, TILE_SHIFT
	ila	$79, buffers
	a	\rt, \rt, $79
.endm

# rt = the effective address of tile number major * tiles + minor of a matrix.
.macro tile_address rt, matrix, major, minor
	mpya	offset, \major, tiles, \minor
	shli	offset, offset, TILE_SHIFT
	lqr	\rt, \matrix
	ea_add	\rt, \rt, offset
.endm

.macro move_tile command, buffers, ea, tag
	buffer_address address, \buffers, \tag
	ila	bytes, TILE_BYTES
	dma_large \command, address, \ea, bytes, \tag
.endm

# Moves (i, j) from a j beyond its row to that tile, and sets more if there is such a tile.
.macro wrap_around
.Lwrap\@:
	clgt	mask, tiles, j
	brnz	mask, .Lwrapped\@
	sf	j, tiles, j
	ai	i, i, 1
	br	.Lwrap\@
.Lwrapped\@:
	clgt	more, tiles, i
.endm

# Starts to fetch what the product (i, j, k) needs.
.macro fetch
	xori	next_tag, next_tag, 1
	tile_address ea, job_a, i, k
	move_tile MFC_GET_CMD, A_BUFFERS, ea, next_tag
	tile_address ea, job_b, j, k
	move_tile MFC_GET_CMD, B_BUFFERS, ea, next_tag
	brnz	k, .Lfetched\@
	xori	next_c_tag, next_c_tag, 1
	tile_address next_c_ea, job_c, i, j
	move_tile MFC_GETF_CMD, C_BUFFERS, next_c_ea, next_c_tag	# the fence lets the buffer's last put finish
.Lfetched\@:
.endm

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	ila	address, job
	il	bytes, JOB_BYTES
	il	next_tag, 0
	il	next_c_tag, 2
	dma_get	address, $4, bytes, next_tag
	dma_wait next_tag
	lqr	tiles, job_tiles
	il	i, 0
	rotqbyi	j, $3, 4
	il	k, 0
	wrap_around
	brz	more, finished
	fetch

product:
	lr	now_tag, next_tag
	lr	now_c_tag, next_c_tag
	lr	now_c_ea, next_c_ea
	ai	k, k, 1
	ceq	now_is_last, k, tiles
	brz	now_is_last, fetch_next
	il	k, 0
	lqr	offset, job_spes
	a	j, j, offset
	wrap_around
	brz	more, compute
fetch_next:
	fetch
	.ifndef	OVERLAP
	dma_wait_all
	.endif

compute:
	dma_wait now_tag
	dma_wait now_c_tag
	buffer_address $3, A_BUFFERS, now_tag
	buffer_address $4, B_BUFFERS, now_tag
	buffer_address $5, C_BUFFERS, now_c_tag
	brsl	$lr, multiply_tile
	brz	now_is_last, product
	move_tile MFC_PUT_CMD, C_BUFFERS, now_c_ea, now_c_tag
	brnz	more, product

finished:
	dma_wait_all
	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
