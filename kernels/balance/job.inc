# The job, which is the same for every SPE, and the two functions of mandelbrot.s:
#
#	void fetch_job(u64 number, u64 job)
#	void draw_rows(first, count)	starts to write those rows, or as many as the picture has
#
# A stage's main decides which rows to draw, and waits for them all to be written.

	.include "simd.inc"
	.include "dma.inc"

	# A quadword for each field, from the symbol job.
	.set	JOB_PICTURE, 0
	.set	JOB_SIDE, 16		# rows, and points in a row
	.set	JOB_PITCH, 32		# bytes from a row to the next
	.set	JOB_LEFT, 48		# these four are in every word
	.set	JOB_TOP, 64
	.set	JOB_STEP, 80
	.set	JOB_LIMIT, 96		# of iterations
	.set	JOB_SHARE, 112		# rows for each SPE, rounded up
	.set	JOB_GRAIN, 128		# rows to take at a time
	.set	JOB_COUNTER, 144	# the address of the next free row's number
	.set	JOB_BYTES, 160
