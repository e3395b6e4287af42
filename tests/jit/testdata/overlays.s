# Calls, ROUNDS times, three functions that share one place in local store. Each call loads an
# overlay, and runs its loop TRIPS times.
	.text
	.global	_start
_start:	ila	$1, 0x3ffd0
	ila	$80, ROUNDS
	il	$3, 1
1:	brsl	$0, first
	brsl	$0, second
	brsl	$0, third
	ai	$80, $80, -1
	brnz	$80, 1b
	stop	0x2000

.macro function name, addend
	.section .text.\name, "ax"
	.global	\name
	.type	\name, @function
\name:	il	$4, TRIPS
1:	.rept	20
	roti	$5, $3, \addend
	a	$3, $3, $5
	ai	$3, $3, \addend
	.endr
	ai	$4, $4, -1
	brnz	$4, 1b
	bi	$0
	.size	\name, . - \name
.endm

	function first, 3
	function second, 7
	function third, 11
