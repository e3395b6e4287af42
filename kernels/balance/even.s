# Stage 1: an equal number of rows for each SPE.
#
# It needs no communication, and would be the best if rows cost the same. But the SPEs
# with the middle of the picture are still at work long after the others have finished.

	.include "job.inc"

	registers 3, first, rows
	registers 80, number

# int main(u64 number, u64 job)
	function main
	push_frame 1
	rotqbyi	number, $3, 4
	brsl	$lr, fetch_job
	lqr	rows, job + JOB_SHARE
	mpyu	first, number, rows
	brsl	$lr, draw_rows
	dma_wait_all
	il	$3, 0
	pop_frame 1
	bi	$lr
	end_function
