# Stage 2: do not wait. The MFC's queue holds 16 commands, and their round trips overlap.
#
# Now memory sets the pace, and the stride shows. Line n is in bank n mod 16, and a bank
# must rest between lines. An odd stride visits all 16 in turn. Each factor of two in the
# stride halves that number, until at 16 lines every request waits for the same bank.

	.include "fetch.inc"

	registers next_register, size

	function fetch
	hbrr	next_line, line
	il	size, LINE
line:	dma_get	lines, ea, size, tag	# stalls while the queue is full
	ea_add	ea, ea, step
	ai	lines, lines, LINE
	ai	count, count, -1
next_line:
	brnz	count, line
	bi	$lr
	end_function
