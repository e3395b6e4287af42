# Shared memory: producers and consumers on a bounded queue.
#
# It is the textbook program for threads. A read of shared data becomes a get, and a
# write a put. A mutex guards the queue, and an SPE that finds it full or empty waits on
# a condition variable. Even SPEs produce the squares of numbers; odd ones take them and log them.

	.include "models.inc"
	.include "mutex.inc"

	.set	SLOTS, 4

	job_fields mutex, changed, queue, log, items, producers
	buffer	line, 128		# for the atomic commands
	buffer	entry, 16

	# The queue, in quadwords: how many items were ever added and taken, and the slots.
	.set	ADDED, 0
	.set	TAKEN, 16
	.set	FIRST_SLOT, 32
	.set	QUEUE_BYTES, FIRST_SLOT + 16 * SLOTS
	buffer	queue, QUEUE_BYTES

	registers 3, number, address, mutex, changed, queue_ea, log, items, producers
	registers next_register, spare_line, seen, added, taken, n, item, slot, test

# With the mutex held, reads the queue.
.macro look
	copy_now MFC_GET_CMD, queue, queue_ea, QUEUE_BYTES
	lqr	added, queue + ADDED
	lqr	taken, queue + TAKEN
.endm

# Writes the queue back, wakes whoever waits, and lets go.
.macro publish
	copy_now MFC_PUT_CMD, queue, queue_ea, QUEUE_BYTES
	cond_broadcast changed, spare_line
	mutex_unlock mutex, spare_line
.endm

.macro find_slot position
	andi	slot, \position, SLOTS - 1
	shli	slot, slot, 4
	ila	test, queue + FIRST_SLOT
	a	slot, slot, test
.endm

	begin_main
	.irp	field, mutex, changed, log, items, producers
	lqr	\field, job_\field
	.endr
	lqr	queue_ea, job_queue
	ila	spare_line, line
	andi	test, number, 1
	brnz	test, consume

	rotmi	n, number, -1		# the producers take the numbers in turn
produce:
	cgt	test, items, n
	brz	test, done
	mpyu	item, n, n
	mutex_lock mutex, spare_line
	br	1f
full:
	cond_wait changed, mutex, spare_line, seen
1:	look				# again after each wait: another may have come first
	sf	test, taken, added
	ceqi	test, test, SLOTS
	brnz	test, full
	find_slot added
	stqd	item, 0(slot)
	ai	added, added, 1
	stqr	added, queue + ADDED
	publish
	a	n, n, producers
	br	produce

consume:
	mutex_lock mutex, spare_line
	br	1f
empty:
	cond_wait changed, mutex, spare_line, seen
1:	look
	ceq	test, taken, items
	brnz	test, all_taken
	ceq	test, taken, added
	brnz	test, empty
	find_slot taken
	lqd	item, 0(slot)
	ai	n, taken, 1
	stqr	n, queue + TAKEN
	publish

	stqr	item, entry		# its place in the log is this SPE's alone, so no lock is needed
	shli	n, taken, 4
	ea_add	address, log, n
	copy_now MFC_PUT_CMD, entry, address, 16
	br	consume

all_taken:
	mutex_unlock mutex, spare_line
done:
	end_main
