# The key schedule, for every stage.

	.include "aes.inc"
	.global	sbox_bytes, round_keys

	.section .rodata
	.balign	16
sbox_bytes:
	sbox_values .byte

	.section .bss
	.balign	16
round_keys:
	.space	16 * (ROUNDS + 1)

	registers 3, key, last_word, x, moved, index, bit5, bit7, p, q, r
	register_arrays 16, sbox

# void aes_set_key(qword key)
	function aes_set_key
	load_sbox
	load_word last_word, 0x0d0e0f0c		# RotWord of the last word, in all four
	stqr	key, round_keys
	.set	round, 1
	.irp	constant, 0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36
	shufb	x, key, key, last_word
	sub_bytes x
	# Each word takes the xor of all those before it, in two steps.
	rotqmbyi moved, key, -4
	xor	key, key, moved
	rotqmbyi moved, key, -8
	xor	key, key, moved
	ilhu	moved, \constant << 8
	xor	x, x, moved
	xor	key, key, x
	stqr	key, round_keys + 16 * round
	.set	round, round + 1
	.endr
	bi	$lr
	end_function
