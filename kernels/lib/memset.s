# void *memset(void *to, int byte, size_t size)
#
# A store writes a whole quadword, so the first and the last are loaded, and a
# mask keeps their bytes that lie outside the buffer.

	.include "hostcall.inc"

	.text
	.balign	8
	.global	memset
	lib_function memset
	biz	$5, $0
	hbrr	2f, 1f
	ilh	$6, 0x0303
	shufb	$4, $4, $4, $6		# the byte, 16 times
	andi	$6, $3, 15		# bytes before the buffer, in its quadword
	fsmbi	$7, 0xffff
	sfi	$8, $6, 0
	rotqmby	$8, $7, $8		# $8: the bytes of this quadword to replace
	a	$6, $6, $5
	ai	$6, $6, -1
	rotmi	$9, $6, -4		# $9: quadwords before the last
	lr	$10, $3
	brz	$9, 3f
	lqd	$11, 0($10)
	selb	$11, $11, $4, $8
	lr	$8, $7
1:	ai	$9, $9, -1
	stqd	$11, 0($10)
	ai	$10, $10, 16
	lr	$11, $4
2:	brnz	$9, 1b
3:	il	$9, 15
	andc	$6, $9, $6		# bytes after the buffer, in its quadword
	shlqby	$7, $7, $6
	and	$8, $8, $7
	lqd	$11, 0($10)
	selb	$11, $11, $4, $8
	stqd	$11, 0($10)
	bi	$0
	lib_end	memset
