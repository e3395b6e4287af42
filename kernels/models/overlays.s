# Overlays: a program with more code than local store holds.
#
# It sorts the four columns of tables of 512 quadwords by Batcher's bitonic network,
# with every comparison written out. That makes nine functions, of 315 KiB together.
# overlays.ld gives them all the same address. The linker turns each call into a
# call of a stub, which has the function fetched from main memory unless it is there.
#
# Nothing in the source need change for that, but the order of the calls decides the
# cost. So main takes a batch of tables through one function before it calls the next.

	.include "models.inc"

	.set	LEVELS, 9
	.set	ROWS, 1 << LEVELS
	.set	TABLE_BYTES, 16 * ROWS
	.set	MOST_TABLES, 16

	job_fields tables, count, batch
	buffer	tables, MOST_TABLES * TABLE_BYTES

	registers 3, table, x, y, swap, lower, upper

# Orders each row whose number has a bit clear with the row that an xor by partner gives.
.macro compare_rows bit, partner
	.set	pair, 0
	.rept	ROWS / 2
	.set	low, pair + (pair & -(1 << \bit))
	.set	high, low ^ (\partner)
	lqd	x, 16*low(table)
	lqd	y, 16*high(table)
	cgt	swap, x, y
	selb	lower, x, y, swap
	selb	upper, y, x, swap
	stqd	lower, 16*low(table)
	stqd	upper, 16*high(table)
	.set	pair, pair + 1
	.endr
.endm

# void mergeN(qword *table) merges sorted runs in pairs, into runs of 2^N rows.
	.irp	level, 1, 2, 3, 4, 5, 6, 7, 8, 9
	.section .merge\level, "ax", @progbits
	.type	merge\level, @function
merge\level:
	.set	bit, \level - 1
	compare_rows bit, (1<<\level)-1	# the second run is taken backwards
	.rept	\level - 1
	.set	bit, bit - 1
	compare_rows bit, 1<<bit
	.endr
	bi	$lr
	.size	merge\level, . - merge\level
	.endr

	registers 80, address, left, first, end, at, bytes, tag
	.set	SAVED, next_register - 80

	begin_main SAVED
	lqr	address, job_tables
	lqr	left, job_count
	ila	first, tables
	il	tag, 1
batch:
	lqr	x, job_batch
	cgt	swap, x, left
	selb	x, x, left, swap
	sf	left, x, left
	shli	bytes, x, LEVELS + 4
	a	end, first, bytes
	dma_large MFC_GET_CMD, first, address, bytes, tag
	dma_wait tag

	.irp	level, 1, 2, 3, 4, 5, 6, 7, 8, 9
	lr	at, first
1:	lr	table, at
	brsl	$lr, merge\level
	il	x, TABLE_BYTES
	a	at, at, x
	clgt	x, end, at
	brnz	x, 1b
	.endr

	dma_large MFC_PUT_CMD, first, address, bytes, tag
	dma_wait tag
	ea_add	address, address, bytes
	brnz	left, batch
	end_main
