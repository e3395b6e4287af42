# Stage 2: the SPEs manage themselves.
#
# A word of main memory holds the number of the next free row. An SPE that is out of work
# adds to it atomically, and the rows that it stepped over are its own. One that gets cheap
# rows just comes back sooner, so all finish within a row's time of one another.

	.include "job.inc"
	.include "mutex.inc"

	.section .bss
	.balign	128
counter_line:
	.space	128

	registers 3, first, rows, counter, line, side, more

# int main(u64 number, u64 job)
	function main
	push_frame
	brsl	$lr, fetch_job
claim:	lqr	counter, job + JOB_COUNTER
	lqr	rows, job + JOB_GRAIN
	lqr	side, job + JOB_SIDE
	ila	line, counter_line
	atomic_add first, counter, rows, line	# tries again if another SPE came between
	clgt	more, side, first
	brz	more, finished
	brsl	$lr, draw_rows
	br	claim

finished:
	dma_wait_all
	il	$3, 0
	pop_frame
	bi	$lr
	end_function
