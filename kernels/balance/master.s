# Stage 3: a master hands the rows out.
#
# An SPE asks through its outbound mailbox, and the host answers with the number of a row.
# The balance is that of stage 2. The SPU's code is simpler, and the master could follow
# any policy; in return the host must stay awake, and serves one SPE at a time.

	.include "job.inc"

	registers 3, first, rows, side, more

# int main(u64 number, u64 job)
	function main
	push_frame
	brsl	$lr, fetch_job
ask:	lqr	rows, job + JOB_GRAIN
	lqr	side, job + JOB_SIDE
	wrch	$SPU_WrOutMbox, rows	# that many, please
	rdch	first, $SPU_RdInMbox	# stalls until the answer comes
	clgt	more, side, first	# a row beyond the picture means that none is left
	brz	more, finished
	brsl	$lr, draw_rows
	br	ask

finished:
	dma_wait_all
	il	$3, 0
	pop_frame
	bi	$lr
	end_function
