# The part of a genetic algorithm that every stage shares, here and in tsp.
#
# The SPE is launched once. For each generation the host sends a word to the
# mailbox; the SPE streams the population through two buffers, has the stage's
#
#	evaluate(rows, fitness, count)
#
# store a float for each of count individuals, and answers. A word of 0 ends it.
# Before the first generation it calls the stage's prepare().

	.include "dma.inc"
	.include "simd.inc"

	.set	ROWS_BYTES, 65536 + 128		# a stage may load a little past its last row
	.set	FITNESS_BYTES, 2048

	.section .bss
	.balign	128
	.global	job_table, job_row_bytes, job_genes
job:					# from the host, a quadword for each field
job_rows:	.space 16		# the address of the population
job_fitness:	.space 16		# the address of the results
job_table:	.space 16		# the address of the stage's own data
job_population:	.space 16
job_chunk:	.space 16		# individuals in a buffer, a multiple of 4
job_row_bytes:	.space 16		# a multiple of 16, padded with zeros
job_genes:	.space 16
	.set	JOB_BYTES, . - job
	.balign	128
buffers:				# twice: the rows, then their fitness
	.set	BUFFER_BYTES, ROWS_BYTES + FITNESS_BYTES
	.space	2 * BUFFER_BYTES

	# These survive calls. A buffer has the tag of its number, 0 or 1.
	registers 80, rows_ea, fitness_ea, left, count, next_count, results, tag
	.set	SAVED, next_register - 80
	registers 6, address, bytes, mask, other

# rt = the buffer whose number is in which.
.macro buffer_address rt, which
	ila	\rt, buffers
	ila	$78, buffers + BUFFER_BYTES
	ceqi	$79, \which, 1
	selb	\rt, \rt, $78, $79
.endm

# Starts to fetch the next chunk, of next_count individuals, which may be none.
.macro fetch_chunk which
	lqr	next_count, job_chunk
	clgt	mask, next_count, left
	selb	next_count, next_count, left, mask
	sf	left, next_count, left
	lqr	bytes, job_row_bytes
	mpyu	bytes, bytes, next_count
	buffer_address address, \which
	dma_large MFC_GET_CMD, address, rows_ea, bytes, \which
	ea_add	rows_ea, rows_ea, bytes
.endm

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	ila	address, job
	il	bytes, JOB_BYTES
	il	tag, 0
	dma_get	address, $4, bytes, tag
	dma_wait tag
	brsl	$lr, prepare

generation:
	rdch	$3, $SPU_RdInMbox
	brz	$3, finished
	lqr	rows_ea, job_rows
	lqr	fitness_ea, job_fitness
	lqr	left, job_population
	fetch_chunk tag

chunk:
	lr	count, next_count
	xori	other, tag, 1
	fetch_chunk other		# it arrives while this one is worked on
	dma_wait tag			# for this chunk, and for the results that were last here

	buffer_address $3, tag
	ila	results, ROWS_BYTES
	a	results, results, $3
	lr	$4, results
	lr	$5, count
	brsl	$lr, evaluate

	ai	bytes, count, 3		# whole quadwords of results
	andi	bytes, bytes, -4
	shli	bytes, bytes, 2
	dma_put	results, fitness_ea, bytes, tag
	ea_add	fitness_ea, fitness_ea, bytes
	xori	tag, tag, 1
	brnz	next_count, chunk

	dma_wait_all			# the host must not hear before the results are there
	wrch	$SPU_WrOutMbox, count
	br	generation

finished:
	pop_frame SAVED
	bi	$lr			# $3 is 0
	end_function
