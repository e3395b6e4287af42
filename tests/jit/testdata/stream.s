# Streams the SIZE bytes at argp through two buffers, PASSES times, with one instruction of work for
# each quadword: a multiply-add if FLOATS, and else an integer add.
	.include "stream.inc"
	.set	CHUNK, 16384

.macro work reg
	.if	FLOATS
	fma	\reg, \reg, $22, $22
	.else
	a	\reg, \reg, $21
	.endif
.endm

	.text
	.global	_start
_start:	il	$20, PASSES
	il	$21, 3
	ilhu	$22, 0x3f00		# 0.5
pass:	ilhu	$13, SIZE@h
	lr	$14, $4
	lr	$15, $4
	stream_begin $10, $11, $12, $13, buffers, CHUNK, $14, $15
	lr	$16, $10
	hbrr	2f, 1f
	a	$17, $10, $11
1:	lqd	$30, 0($16)
	lqd	$31, 16($16)
	lqd	$32, 32($16)
	lqd	$33, 48($16)
	ai	$16, $16, 64
	work	$30
	work	$31
	work	$32
	work	$33
	ceq	$18, $16, $17
	stqd	$30, -64($16)
	stqd	$31, -48($16)
	stqd	$32, -32($16)
	stqd	$33, -16($16)
2:	brz	$18, 1b
	stream_end
	ai	$20, $20, -1
	brnz	$20, pass
	stop	0x2000

	.bss
	.balign	128
buffers: .space	2 * CHUNK
