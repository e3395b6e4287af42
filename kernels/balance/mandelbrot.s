# The uneven work: rows of the Mandelbrot set. A point's byte is the number of times that
# z = z*z + c can be taken, from 0, while |z| is at most 2. Far from the set that is once
# or twice, and inside it the limit, so one row may cost many times what another does.
#
# Numbers are in fixed point, with 12 bits after the point. They stay below 8 until the
# point escapes, so they fit mpy, which multiplies the low 16 bits of each word.

	.include "job.inc"

	.set	POINT, 12
	.set	WAYS, 4			# vectors side by side: 16 points, a quadword of the picture
	.set	MOST_SIDE, 2048

	.section .bss
	.balign	128
buffers:	.space 2 * MOST_SIDE	# row n is drawn in buffer n mod 2, and leaves with that tag
	.global	job
job:		.space JOB_BYTES

	registers 3, row, rows, side, step, limit, four, first_x, cy, tag, buffer, ea, size, more, done, any, left
	registers next_register, offset, group_step
	register_arrays WAYS, cx, x, y, xx, yy, xy, length, inside, count

	function fetch_job
	ila	buffer, job
	il	size, JOB_BYTES
	il	tag, 0
	dma_get	buffer, $4, size, tag
	dma_wait tag
	bi	$lr
	end_function

	function draw_rows
	hbrr	next_iteration, iteration
	lqr	side, job + JOB_SIDE
	lqr	step, job + JOB_STEP
	lqr	limit, job + JOB_LIMIT
	shli	group_step, step, 4
	load_word four, 4<<(2*POINT)
	# Word k of vector w is point 4k + w, so that shifts alone will put the bytes in order.
	load_constant first_x, .long 0, 4, 8, 12
	lqr	cx, job + JOB_LEFT
	mpya	first_x, first_x, step, cx

each_row:
	clgt	more, side, row
	biz	more, $lr
	splat	cy, row
	lqr	y, job + JOB_TOP
	mpya	cy, cy, step, y
	lr	cx, first_x
	each WAYS-1, a cx+_i+1, cx+_i, step
	andi	tag, row, 1
	il	offset, MOST_SIDE
	ila	buffer, buffers
	mpya	buffer, tag, offset, buffer
	dma_wait tag			# for the buffer's last row to leave
	il	size, 0

group:	each WAYS, il x+_i, 0
	each WAYS, il y+_i, 0
	each WAYS, il count+_i, 0
	each WAYS, il inside+_i, -1
	lr	left, limit

	# A point that has escaped goes on with nonsense, but its mask stays clear.
iteration:
	each WAYS, mpy xx+_i, x+_i, x+_i
	each WAYS, mpy yy+_i, y+_i, y+_i
	each WAYS, mpy xy+_i, x+_i, y+_i
	each WAYS, a length+_i, xx+_i, yy+_i
	each WAYS, sf x+_i, yy+_i, xx+_i
	each WAYS, cgt length+_i, length+_i, four
	each WAYS, andc inside+_i, inside+_i, length+_i
	or	any, inside, inside+1
	ai	left, left, -1
	or	more, inside+2, inside+3
	ceqi	done, left, 0
	or	any, any, more
	each WAYS, rotmai x+_i, x+_i, -POINT
	andc	any, any, done
	each WAYS, rotmai y+_i, xy+_i, 1-POINT	# twice x times y
	orx	any, any
	each WAYS, sf count+_i, inside+_i, count+_i	# the mask is -1
	each WAYS, a x+_i, x+_i, cx+_i
	each WAYS, a y+_i, y+_i, cy
next_iteration:
	brnz	any, iteration

	each WAYS-1, shli count+_i, count+_i, 24-8*_i
	each WAYS-1, or count+3, count+3, count+_i
	each WAYS, a cx+_i, cx+_i, group_step
	stqx	count+3, buffer, size
	ai	size, size, 16
	clgt	more, side, size
	brnz	more, group

	lqr	offset, job + JOB_PITCH
	mpyu	offset, offset, row
	lqr	ea, job + JOB_PICTURE
	ea_add	ea, ea, offset
	dma_put	buffer, ea, size, tag
	ai	row, row, 1
	ai	rows, rows, -1
	brnz	rows, each_row
	bi	$lr
	end_function
