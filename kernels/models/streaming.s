# Streaming: the data flows through a pipeline of SPEs.
#
# Each SPE smooths 8-bit samples by averaging each with the one before, so n of them
# make a binomial filter of order n. Only the first reads main memory and only the last
# writes it. In between, a chunk goes straight from one local store to the next.
#
# Every SPE has two slots for input and two for output, and chunk n uses slot n mod 2.
# Two totals keep neighbours in step. Signal 1 says how many chunks the SPE before
# has delivered, and signal 2 how many the SPE after has finished with.

	.include "models.inc"

	.set	CHUNK, 4096
	.set	WAYS, 8

	job_fields in, out, chunks, spes
	buffer	inputs, 2 * CHUNK
	buffer	outputs, 2 * CHUNK
	buffer	messages, 32

	registers 3, number, address, in, out, chunks, is_last, n, slot, delivered, freed
	registers next_register, upstream, downstream, next_inputs, size, in_tag, out_tag, free_tag
	registers next_register, input, output, at, left, wait, one_back, previous
	register_arrays WAYS, x, earlier

# Waits until a signal has brought total above a goal.
.macro wait_above goal, total, signal
	br	.Llook\@
.Lread\@:
	rdch	\total, \signal
.Llook\@:
	cgt	wait, \total, \goal
	brz	wait, .Lread\@
.endm

# The first SPE starts to fetch a chunk, if there is one, into the slot at an offset.
.macro fetch chunk, offset
	cgt	wait, chunks, \chunk
	and	left, size, wait
	ila	at, inputs
	a	at, at, \offset
	dma_get	at, in, left, in_tag
	ea_add	in, in, left
.endm

	begin_main
	lqr	in, job_in
	lqr	out, job_out
	lqr	chunks, job_chunks
	lqr	is_last, job_spes
	ai	at, number, 1
	ceq	is_last, is_last, at
	spe_address downstream, at, SPE_SIG_NOTIFY_1
	spe_address next_inputs, at, inputs	# all run the same image
	ai	at, number, -1
	spe_address upstream, at, SPE_SIG_NOTIFY_2
	load_constant one_back, .long 0x0f101112, 0x13141516, 0x1718191a, 0x1b1c1d1e
	.irp	register, n, slot, delivered, freed, previous, in_tag
	il	\register, 0
	.endr
	il	out_tag, 1
	il	free_tag, 2
	il	size, CHUNK
	brnz	number, chunk
	fetch	n, slot

chunk:
	ila	input, inputs
	ila	output, outputs
	a	input, input, slot
	a	output, output, slot
	brz	number, from_memory
	wait_above n, delivered, $SPU_RdSigNotify1
	br	smooth
from_memory:
	dma_wait in_tag
	ai	x, n, 1
	xor	x+1, slot, size
	fetch	x, x+1

smooth:
	hbrr	next_samples, samples
	lr	at, output
	lr	left, size
samples:
	each WAYS, lqd x+_i, 16*_i(input)
	ai	input, input, 16 * WAYS
	ai	left, left, -16 * WAYS
	shufb	earlier, previous, x, one_back
	each WAYS-1, shufb earlier+1+_i, x+_i, x+1+_i, one_back
	lr	previous, x+WAYS-1
	each WAYS, avgb x+_i, x+_i, earlier+_i
	each WAYS, stqd x+_i, 16*_i(at)
	ai	at, at, 16 * WAYS
next_samples:
	brnz	left, samples
	ai	n, n, 1

	brz	number, send
	dma_wait free_tag
	ila	at, messages
	dma_send_word upstream, n, at, free_tag
send:
	dma_wait out_tag		# the chunk before went out meanwhile, which frees the other slot
	brnz	is_last, to_memory
	ai	x, n, -3
	wait_above x, freed, $SPU_RdSigNotify2	# the slot there held chunk n - 2, counting from 1
	ea_add	address, next_inputs, slot
	dma_put	output, address, size, out_tag
	ila	at, messages + 16
	dma_send_word downstream, n, at, out_tag	# its fence keeps it behind the chunk
	br	next_chunk
to_memory:
	dma_put	output, out, size, out_tag
	ea_add	out, out, size
next_chunk:
	xor	slot, slot, size
	cgt	wait, chunks, n
	brnz	wait, chunk
	end_main
