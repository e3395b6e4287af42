# Shorthand for the scripts here: a frame with 64 bytes free at 32($1), and a pointer to a string.
.macro enter name
	.text
	.global	\name
\name:	stqd	$0, 16($1)
	stqd	$80, -16($1)
	stqd	$81, -32($1)
	stqd	$1, -128($1)
	ai	$1, $1, -128
.endm
.macro leave
	ai	$1, $1, 128
	lqd	$80, -16($1)
	lqd	$81, -32($1)
	lqd	$0, 16($1)
	bi	$0
.endm
.macro point reg, string
	.section .rodata
.Ltext\@: .asciz "\string"
	.text
	ila	\reg, .Ltext\@
.endm
