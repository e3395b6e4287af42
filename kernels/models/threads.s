# Asymmetric threads: the same worker runs on the SPEs and on the host.
#
# The host creates the threads and joins them, as on any multiprocessor. Each, of
# either kind, draws the next task from one shared counter until none is left, so a slow
# thread simply does fewer. A task is to count, for each of 32 numbers, the steps of
# Collatz's rule that lead to 1: halve an even number, and take an odd n to 3n + 1.

	.include "models.inc"
	.include "mutex.inc"

	.set	WAYS, 8			# vectors in a task, whose results fill one line

	job_fields counter, results, tasks
	buffer	line, 128
	buffer	counts, 16 * WAYS

	registers 5, counter, results, tasks, task, done, spare_line, one, lanes, address, test
	register_arrays WAYS, n, steps, running, half, even, triple

	begin_main
	.irp	field, counter, results, tasks
	lqr	\field, job_\field
	.endr
	ila	spare_line, line
	il	one, 1
	il	done, 0
	load_constant lanes, .long 1, 2, 3, 4
next_task:
	atomic_add task, counter, one, spare_line
	cgt	test, tasks, task
	brz	test, finished
	hbrr	next_step, step
	mpyui	test, task, 4 * WAYS
	splat	test, test
	a	test, test, lanes
	each WAYS, ai n+_i, test, 4*_i
	each WAYS, il steps+_i, 0

step:					# a number that has come to 1 stays there
	each WAYS, clgti running+_i, n+_i, 1
	each WAYS, rotmi half+_i, n+_i, -1
	each WAYS, andi even+_i, n+_i, 1
	each WAYS, ceqi even+_i, even+_i, 0
	each WAYS, a triple+_i, n+_i, n+_i
	each WAYS, ori triple+_i, triple+_i, 1
	each WAYS, and triple+_i, triple+_i, running+_i
	each WAYS, a triple+_i, triple+_i, n+_i
	each WAYS, sf steps+_i, running+_i, steps+_i	# true is -1
	each WAYS/2, or running+_i, running+_i, running+WAYS/2+_i
	each WAYS/4, or running+_i, running+_i, running+WAYS/4+_i
	or	test, running, running+1
	each WAYS/2, selb n+_i, triple+_i, half+_i, even+_i
	gb	test, test
	each WAYS/2, selb n+4+_i, triple+4+_i, half+4+_i, even+4+_i
next_step:
	brnz	test, step

	each WAYS, stqr steps+_i, counts+16*_i
	mpyui	test, task, 16 * WAYS
	ea_add	address, results, test
	copy_now MFC_PUT_CMD, counts, address, 16*WAYS
	ai	done, done, 1
	br	next_task

finished:
	wrch	$SPU_WrOutMbox, done	# the thread's result, for whoever joins it
	end_main
