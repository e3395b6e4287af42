# int strcmp(const char *a, const char *b)
# int memcmp(const void *a, const void *b, size_t size)
#
# Both return the difference of the first bytes that differ, or 0.

	.include "hostcall.inc"

# rt = the byte at an address, which then advances. There is no byte load: take
# the quadword, and rotate the byte into place at the end of word 0.
.macro next_byte rt, address
	lqd	\rt, 0(\address)
	ai	$75, \address, -3
	ai	\address, \address, 1
	rotqby	\rt, \rt, $75
	andi	\rt, \rt, 0xff
.endm

	.text
	.balign	8
	.global	strcmp
	lib_function strcmp
	hbrr	2f, 1f
	lr	$6, $3
1:	next_byte $7, $6
	next_byte $8, $4
	sf	$3, $8, $7
	binz	$3, $0
2:	brnz	$7, 1b
	bi	$0
	lib_end	strcmp

	.global	memcmp
	lib_function memcmp
	hbrr	2f, 1f
	lr	$6, $3
	il	$3, 0
	biz	$5, $0
1:	next_byte $7, $6
	next_byte $8, $4
	ai	$5, $5, -1
	sf	$3, $8, $7
	binz	$3, $0
2:	brnz	$5, 1b
	bi	$0
	lib_end	memcmp
