# Each line must give the messages that its comment lists, and the bytes after "=".
	lqd	$3, 17($4)		# = 34004203 WARNING "17 is not a multiple of 16, so lqd drops its low bits and uses 16"
	br	6			# = 32000080 WARNING "6 is not a multiple of 4"
	shli	$3, $3, 64		# = 0f700183 WARNING "outside the useful range of shli (0 to 63)"
	a	$3, $3, 1		# = 18004183 WARNING "may have been meant as a constant" NOTE "ai takes a constant"
	ai	$3, $3, $4		# = 1c000183 WARNING "read as the name of a symbol" NOTE "a takes a register"
	br	$lr			# WARNING "read as the name of a symbol" NOTE "bi, bisl"
	br	.Lmissing		# WARNING "not defined in this file"
	br	.+6			# = 32000080 WARNING "6 is not a multiple of 4"
	ilhu	$3, %hi(0x10000)	# = 41000083 WARNING "old spelling"
	ai	$3, $3, x@l		# WARNING "the link will damage this instruction"
	.long	7/0			# = 00000007 WARNING "division by zero"
	.float	, 1			# = 000000003f800000 WARNING "a number is missing"
	.byte	256			# = 00 WARNING "does not fit 8 bits"
	lnop				# WARNING "offset 0x35 of .text, which is not a multiple of 4" NOTE ".balign 4"
	.align	16			# WARNING "aligns to 65536 bytes"
#define COUNT 4 /* WARNING "#define is only a comment here" NOTE "suffix .S" */
# define the loop, if there is one
	.section bss			# WARNING "without a dot or flags, is not loaded" NOTE "did you mean .bss?"
	.macro	word			# WARNING "this macro is ignored"
	.endm
	.warning "take care"		# WARNING "take care"
