# The loop that every stage shares:
#
#	transfers_begin
#	...	# one command for size bytes, between ls and ea, with tag
#	transfers_end
#
# Transfers are pitch bytes apart, a whole number of lines, so all have the same alignment.
# In main memory they go straight on. In local store they fill the two halves of a window
# in turn, and the SPU waits only before it uses a half again, so the queue never runs dry.

	.include "simd.inc"
	.include "dma.inc"

	.set	HALF, 32768 + 128	# with a line to spare, for transfers that start within one

	.section .bss
	.balign	128
	.global	outgoing, incoming	# the host fills the one and checks the other
outgoing:	.space 2 * HALF
incoming:	.space 2 * HALF
job:					# from the host, a quadword for each field
job_remote:	.space 16		# the first ea: in main memory, or in the partner's window
job_offset:	.space 16		# of the first ls in its line
job_size:	.space 16
job_pitch:	.space 16
job_transfers:	.space 16
job_batch:	.space 16		# the transfers that fit in 32 KiB
	.set	JOB_BYTES, . - job

	registers 5, ls, ea, size, tag, remote, local, pitch, left, batch, most, half, fewer

# window is outgoing or incoming. With peer=1 the other end is a window too, and not main memory.
.macro transfers_begin window, peer=0
	ila	ls, job
	il	size, JOB_BYTES
	il	tag, 0			# also the number of the half
	dma_get	ls, $4, size, tag
	dma_wait tag
	lqr	remote, job_remote
	lqr	size, job_size
	lqr	pitch, job_pitch
	lqr	left, job_transfers
	lqr	most, job_batch
	lqr	local, job_offset
	ila	ls, \window
	a	local, local, ls
	lr	ea, remote
	brz	left, all_queued

each_half:
	hbrr	next_transfer, each_transfer
	clgt	fewer, most, left
	selb	batch, most, left, fewer
	sf	left, batch, left
	ila	half, HALF
	mpyu	half, half, tag
	a	ls, local, half
	.if	\peer
	ea_add	ea, remote, half
	.endif
	dma_wait tag
each_transfer:
.endm

.macro transfers_end
	ai	batch, batch, -1
	a	ls, ls, pitch
	ea_add	ea, ea, pitch
next_transfer:
	brnz	batch, each_transfer
	xori	tag, tag, 1
	brnz	left, each_half
all_queued:
	dma_wait_all
.endm
