# The services of the PS3's own system, which talks to an SPU thread through
# the mailboxes.

	.include "hostcall.inc"

	.text
	.balign	4

# void sys_spu_thread_exit(int status)
	.global	sys_spu_thread_exit
	lib_function sys_spu_thread_exit
	wrch	$SPU_WrOutMbox, $3
	stop	0x102
	lib_end	sys_spu_thread_exit

# void sys_spu_thread_group_exit(int status), which ends the other SPEs too
	.global	sys_spu_thread_group_exit
	lib_function sys_spu_thread_group_exit
	wrch	$SPU_WrOutMbox, $3
	stop	0x101
	lib_end	sys_spu_thread_group_exit

# int spu_printf(const char *format, ...), with up to 15 values
	.global	spu_printf
	lib_function spu_printf
	rchcnt	$75, $SPU_RdInMbox
	brnz	$75, 1f			# waiting mail would be taken for the answer
.irp reg, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
	stqd	$\reg, -16 * (19 - \reg)($1)
.endr
	ai	$3, $1, -16 * 16
	ilhu	$4, 0x0100		# an event for port 1
	dsync				# the host must see the stores
	wrch	$SPU_WrOutMbox, $3
	wrch	$SPU_WrOutIntrMbox, $4
	rdch	$3, $SPU_RdInMbox	# was the event delivered?
	binz	$3, $0
	rdch	$3, $SPU_RdInMbox	# the length printed
	bi	$0
1:	ilhu	$3, 0x8001		# the system's code for "busy"
	iohl	$3, 0x000a
	bi	$0
	lib_end	spu_printf
