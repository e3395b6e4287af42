# void abort(void): a fault, which spu-run reports with its place.

	.include "hostcall.inc"

	.text
	.balign	4
	.global	abort
	lib_function abort
	heq	$0, $0			# halt if equal
	br	abort			# a halt takes effect some instructions late
	lib_end	abort
