# size_t strlen(const char *text), 16 bytes at a time.

	.include "hostcall.inc"

	.text
	.balign	8
	.global	strlen
	lib_function strlen
	hbrr	2f, 1f
	andi	$4, $3, -16
	sf	$5, $3, $4		# minus the bytes before the text, in its quadword
	ila	$6, 0xffff
	rotm	$5, $6, $5		# $5: a bit for each byte that counts
1:	lqd	$7, 0($4)
	ai	$4, $4, 16
	ceqbi	$7, $7, 0
	gbb	$7, $7			# a bit for each NUL, byte 0 leftmost
	and	$7, $7, $5
	lr	$5, $6
2:	brz	$7, 1b
	clz	$7, $7			# 16 + the place of the first NUL
	a	$4, $4, $7
	ai	$4, $4, -32
	sf	$3, $3, $4
	bi	$0
	lib_end	strlen
