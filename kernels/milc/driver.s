# Runs a routine on one SPE's share of the sites, with the stage's fetch and store.
#
# There are two buffers. While the routine works on the chunk in one, the next chunk
# arrives in the other.

	.include "chunk.inc"

	# A buffer has the places of a chunk's inputs, a slot for its results and one for each input.
	.set	RESULT_SLOT, PLACES_BYTES * CHUNK
	.set	BUFFER_BYTES, RESULT_SLOT + (1 + MOST_INPUTS) * SLOT_BYTES

	.section .bss
	.balign	LINE
buffers:	.space 2 * BUFFER_BYTES
job:					# from the host, a quadword for each field
job_sites:	.space 16
job_routine:	.space 16		# an index into routines
job_plane:	.space 16
job_inputs:	.space 16		# how many there are
job_result:	.space OPERAND_BYTES
job_operands:	.space MOST_INPUTS * OPERAND_BYTES
	.set	JOB_BYTES, . - job

	registers next_register, x
	# "next" describes the chunk being fetched, and "now" the one being computed.
	registers 80, left, next_count, next_tag, next_buffer, now_count, now_tag, now_buffer
	registers next_register, inputs, input, input_slot, input_places
	.set	SAVED, next_register - 80

# Loads the address and the step of an operand, and moves it on to the following chunk.
.macro take_chunk
	lqd	address, OPERAND_ADDRESS(operand)
	lqd	step, OPERAND_STEP(operand)
	mpyui	x, step, CHUNK
	a	x, x, address
	stqd	x, OPERAND_ADDRESS(operand)
.endm

# rt = ra + a constant that is too large for ai.
.macro add_offset rt, ra, offset
	ila	x, \offset
	a	\rt, \ra, x
.endm

# int main(u64 number, u64 job)
	function main
	push_frame SAVED
	ila	slot, job
	il	count, JOB_BYTES
	il	next_tag, 0
	dma_get	slot, $4, count, next_tag
	dma_wait next_tag
	lqr	left, job_sites
	ila	next_buffer, buffers
	ila	now_buffer, buffers + BUFFER_BYTES
	il	now_count, 0		# the first round only fetches

round:	dma_min	next_count, left, CHUNK
	sf	left, next_count, left
	lqr	inputs, job_inputs
	brz	next_count, compute
	brz	inputs, compute
	ila	input, job_operands
	add_offset input_slot, next_buffer, RESULT_SLOT+SLOT_BYTES
	lr	input_places, next_buffer
each_input:
	lr	operand, input
	take_chunk
	lr	count, next_count
	lr	slot, input_slot
	lr	tag, next_tag
	lr	places, input_places
	brsl	$lr, fetch
	ai	input, input, OPERAND_BYTES
	add_offset input_slot, input_slot, SLOT_BYTES
	ai	input_places, input_places, 16
	ai	inputs, inputs, -1
	brnz	inputs, each_input

compute:
	brz	now_count, swap
	dma_wait now_tag		# for the inputs, and for this buffer's last results to leave
	lqr	$3, job_routine
	shli	$3, $3, 2
	add_offset $3, $3, routines
	load_scalar x, $3
	lr	$3, now_buffer
	ila	$4, RESULT_SLOT + SLOT_DATA
	a	$4, $4, now_buffer
	lr	$5, now_count
	lqr	$6, job_plane
	bisl	$lr, x

	ila	operand, job_result
	take_chunk
	lr	count, now_count
	add_offset slot, now_buffer, RESULT_SLOT
	lr	tag, now_tag
	brsl	$lr, store

swap:	lr	now_count, next_count
	lr	now_tag, next_tag
	xori	next_tag, next_tag, 1
	lr	x, now_buffer
	lr	now_buffer, next_buffer
	lr	next_buffer, x
	brnz	now_count, round

	dma_wait_all
	il	$3, 0
	pop_frame SAVED
	bi	$lr
	end_function
