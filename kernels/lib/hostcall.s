# What all calls to the host share. hostcall.inc explains the protocol.

	.text
	.balign	4
	.global	__host_result
	.type	__host_result, @function
# Return the host's answer to the caller of a library function.
__host_result:
	lqr	$3, __host_arguments
	rotqbyi	$4, $3, 12		# word 3 is an error number
	fsmbi	$5, 0xff00
	and	$3, $3, $5
	biz	$4, $0			# success leaves errno alone
	stqr	$4, errno
	bi	$0
	.size	__host_result, . - __host_result

	.section .bss
	.balign	16
	.global	__host_arguments
	.type	__host_arguments, @object
__host_arguments:
	.space	6 * 16
	.size	__host_arguments, . - __host_arguments

# The number of the last error, in word 0:  lqr $3, errno
	.global	errno
	.weak	errno
	.type	errno, @object
errno:
	.space	16
	.size	errno, . - errno
