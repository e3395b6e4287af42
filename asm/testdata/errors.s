# Each line must give the messages that its comment lists, and no others.
	ai	$3, $3, 512		# ERROR "512 does not fit the immediate of ai (-512 to 511)" NOTE "load the constant with il"
	il	$3, 40000		# ERROR "-32768 to 32767" NOTE "ila loads"
	ila	$3, -1			# ERROR "0 to 262143" NOTE "il loads"
	il	$3, 0x8000@l		# ERROR "32768 does not fit"
	lqd	$3, 8192($4)		# ERROR "offset of lqd (-8192 to 8191)" NOTE "lqx"
	rotmi	$3, $3, 64		# ERROR "-64 to 63" NOTE "negative of the count"
	cflts	$3, $3, 128		# ERROR "0 to 127"
	stop	0x4000			# ERROR "0 to 16383"
	ai	$3, $3, big		# ERROR "1000 does not fit"
	lqd	$3, ($4)		# ERROR "expected an offset and a register" NOTE "write 0($4)"
	a	$3, $4			# ERROR "too few operands: the form is a rt, ra, rb"
	a	$3, $4, $5, $6		# ERROR "too many operands"
	lnop	$3			# ERROR "lnop takes no operands"
	a	$3 $4 $5		# ERROR "expected a comma before '$4'"
	a	$3, $4, $128		# ERROR "there is no register 128 (0 to 127)"
	a	$3, $4, $(200)		# ERROR "there is no register 200"
	a	$3, $4, $0x10		# ERROR "decimal digits"
	a	$3, $4, $count		# ERROR "$count is not a register, or a symbol defined before"
	rdch	$3, $MFC_RdTagStats	# ERROR "is not a channel" NOTE "did you mean MFC_RdTagStat?"
	shufbb	$3, $4, $5, $6		# ERROR "unknown instruction shufbb" NOTE "did you mean shufb?"
	mov	$3, $4			# ERROR "unknown instruction mov" NOTE "lr copies a register"
	.globel	x			# ERROR "unknown directive .globel" NOTE "did you mean .global?"
	.cfi_startproc			# ERROR "no call-frame directives"
	ilhu	$3, x@h+4		# ERROR "must follow the whole expression"
	ilhu	$3, x@ha		# ERROR "no @ha"
	.long	x@h			# ERROR "only in an instruction's immediate"
	.long	1 +			# ERROR "expected a number or a symbol"
	.long	(1			# ERROR "expected ')'"
	.long	1 ? 2 : 3		# ERROR "no conditional operator"
	.long	09			# ERROR "not a number" NOTE "leading 0 means octal"
	.long	1.5			# ERROR "not an integer"
	.long	0ffh			# ERROR "not a number"
	.float	5e38			# ERROR "too large for IEEE single"
	.ascii	5			# ERROR "expected a string"
	.ascii	"open			# ERROR "no closing quote"
here:	.long	here*2			# ERROR "here is an address"
	.long	here-there		# ERROR "from there in .data to here in .text"
here:					# ERROR "here is already defined" NOTE "errors.s:37"
	br	7b			# ERROR "no label 7: before this line"
	br	7f			# ERROR "no label 7: after this line"
	.equiv	big2, 1; .equiv big2, 2	# ERROR "already defined"
	.set	loop, loop2; .set loop2, loop	# ERROR "defined in terms of itself"
	.balign	3			# ERROR "not a power of two"
	.org	0			# ERROR "cannot move back"
	.if	later			# ERROR "later is not defined before this line"
	.endif
	.else				# ERROR ".else without .if"
	.lcomm	c, 4, 16		# ERROR "takes no alignment"
	.section x, "q"			# ERROR "unknown section flag"
	.error	"stop here"		# ERROR "stop here"
	.incbin	"absent"		# ERROR "cannot find absent"
	.loc	3 1			# ERROR "no .file has given the number 3"

	hbrr	far, far		# ERROR "the branch is 1208 bytes (302 instructions) after this hint" NOTE "at least 47 instructions later" NOTE "just before testdata/errors.s:57"
	.space	1200
	lnop
far:	br	far

	.macro	inner n
	ai	$3, $3, \n		# ERROR "999 does not fit" NOTE "in macro inner, called here" NOTE "in macro outer, called here"
	.endm
	.macro	outer first:req
	inner	\first
	.endm
	outer	999
	outer				# ERROR "needs a value for first"
	outer	1, 2			# ERROR "too many arguments"
	outer	second=1		# ERROR "has no parameter second"
	.rept	3
	il	$200, 0			# ERROR "no register 200"
	.endr

	ai	$3, $3, 1 ; add one	# ERROR "unknown instruction add" NOTE "does not start a comment"
	; the loop; again		# ERROR "unknown instruction the" NOTE "does not start a comment"
	.ascii	“text”			# ERROR "typographic quote"
	il	$3, ‘a’			# ERROR "typographic quote"
	il	$3, –1			# ERROR "typographic dash"
	il	$3, 1			# ERROR "non-breaking space"
	il $3, 1			# ERROR "non-breaking space"
	.section “x”			# ERROR "typographic quote"

	.data
there:	.short	here			# ERROR "is an address" NOTE "only 4-byte data"
	.section .bss
	lnop				# ERROR "can hold only zeros"
	.set	big, 1000
	.if	1			# ERROR "no .endif before the end of the file"
