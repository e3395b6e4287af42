# Macros of the C library.
#
# An SPU has no operating system. It asks its host for a service by stopping:
#
#	stop	CLASS
#	.long	(NUMBER << 24) + ARGUMENTS
#
# The host reads the word after the stop, takes one argument from each quadword
# at ARGUMENTS, overwrites the first with {result, 0, 0, errno}, and restarts
# the SPU after that word.

.ifndef HOST_C99

	.set	HOST_C99, 0x2100
	.set	HOST_POSIX, 0x2101
	.set	HOST_HEAP, 0x2105

# Begin a function. It is weak, so a program may define its own of that name.
.macro lib_function name
	.weak	\name
	.type	\name, @function
\name:
.endm

.macro lib_end name
	.size	\name, . - \name
.endm

# Store $3 and up as the first count arguments.
.macro host_arguments count
.irp reg, 3, 4, 5, 6, 7, 8
.if \reg - 3 < \count
	stqr	$\reg, __host_arguments + 16 * (\reg - 3)
.endif
.endr
.endm

.macro host_stop class, number
	dsync				# the host must see the stores
	stop	\class
	.long	(\number << 24) + __host_arguments
.endm

# A function that hands its count arguments to the host and returns the answer.
.macro host_function name, class, number, count
	lib_function \name
	host_arguments \count
	host_stop \class, \number
	br	__host_result
	lib_end	\name
.endm

# The same for a call that has no answer.
.macro host_procedure name, class, number, count
	lib_function \name
	host_arguments \count
	host_stop \class, \number
	bi	$0
	lib_end	\name
.endm

# A function with count fixed arguments and then any number more, which go to
# the host as a va_list: the address of the next one, and the caller's stack
# pointer. The file must also use host_spill once.
.macro host_variadic name, number, count
	lib_function \name
	brsl	$75, spill_registers
	host_arguments \count
	il	$75, -16 * (72 - \count)
	a	$75, $1, $75
	stqr	$75, __host_arguments + 16 * \count
	stqr	$1, __host_arguments + 16 * (\count + 1)
	host_stop HOST_C99, \number
	br	__host_result
	lib_end	\name
.endm

# Only the format says how many arguments there are, so store every register
# that might hold one, $4 to $74. They end where the caller's frame begins, which
# holds any further ones. The ABI leaves 2000 bytes below $1 free for such use.
.macro host_spill
	.type	spill_registers, @function
spill_registers:
	.set	.Lreg, 4
.rept 71
	stqd	.Lreg, -16 * (75 - .Lreg)($1)
	.set	.Lreg, .Lreg + 1
.endr
	bi	$75
	.size	spill_registers, . - spill_registers
.endm

.endif
