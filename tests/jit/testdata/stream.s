# Streams the SIZE bytes at argp through two buffers, PASSES times, with one instruction of work for
# each quadword: a multiply-add if FLOATS, and else an integer add. The loop takes UNROLL quadwords a trip.
	.include "stream.inc"
	.set	CHUNK, 16384

.macro each step
	.irp	n, 0, 1, 2, 3
	.if	\n < UNROLL
	\step	$3\n, 16*\n
	.endif
	.endr
.endm

.macro load reg, offset
	lqd	\reg, \offset($16)
.endm

.macro work reg, offset
	.if	FLOATS
	fma	\reg, \reg, $22, $22
	.else
	a	\reg, \reg, $21
	.endif
.endm

.macro store reg, offset
	stqd	\reg, \offset - 16 * UNROLL($16)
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
1:	each	load
	ai	$16, $16, 16 * UNROLL
	each	work
	ceq	$18, $16, $17
	each	store
2:	brz	$18, 1b
	stream_end
	ai	$20, $20, -1
	brnz	$20, pass
	stop	0x2000

	.bss
	.balign	128
buffers: .space	2 * CHUNK
