# The fitness of a tour, which every stage shares. A stage sets GENE_BYTES and
# defines compare.
#
# An individual has a gene for each town, and visits the towns in the order of
# their genes. So any genes make a valid tour, and the work is a sort. It sorts
# records of a quadword: the gene in the left half, and x and y in the right.

	.include "dma.inc"
	.include "math.inc"

	.set	MOST_TOWNS, 2048

	.section .bss
	.balign	128
towns:	.space	16 * MOST_TOWNS		# records that lack their genes
records: .space	16 * MOST_TOWNS
scratch: .space	16 * MOST_TOWNS

	registers 3, town, record, left, gene, here, before, step, length, left_half, half
	register_arrays 2, t
	registers 80, row, fitness, count
	.set	SAVED, next_register - 80

	function prepare
	ila	town, towns
	lqr	$4, job_table
	lqr	$5, job_genes
	shli	$5, $5, 4
	il	$6, 0
	dma_large MFC_GET_CMD, town, $4, $5, $6
	dma_wait $6
	bi	$lr
	end_function

	function evaluate
	push_frame SAVED
	lr	row, $3
	lr	fitness, $4
	lr	count, $5

individual:
	hbrr	next_record, make_record
	lqr	left, job_genes
	fsmbi	left_half, 0xff00
	ila	town, towns
	lr	gene, row
make_record:
	load_scalar here, gene
	lqd	before, 0(town)
	ai	gene, gene, GENE_BYTES
	ai	left, left, -1
	ila	record, records - towns
	selb	here, before, here, left_half
	stqx	here, town, record
	ai	town, town, 16
next_record:
	brnz	left, make_record

	ila	$3, records
	lqr	$4, job_genes
	ila	$5, compare
	ila	$6, scratch
	brsl	$lr, sortq

	hbrr	next_leg, leg
	lqr	left, job_genes
	sqrt4_constants half
	ila	record, records
	shli	town, left, 4
	a	town, town, record
	lqd	before, -16(town)	# the tour is closed
	il	length, 0
leg:
	lqd	here, 0(record)
	ai	record, record, 16
	ai	left, left, -1
	fs	step, here, before
	lr	before, here
	fm	step, step, step
	rotqbyi	t, step, 8		# dx^2
	rotqbyi	step, step, 12		# dy^2
	fa	step, step, t
	sqrt4	step, step, half, t
	fa	length, length, step
next_leg:
	brnz	left, leg
	store_scalar length, fitness

	lqr	step, job_row_bytes
	a	row, row, step
	ai	fitness, fitness, 4
	ai	count, count, -1
	brnz	count, individual
	pop_frame SAVED
	bi	$lr
	end_function
