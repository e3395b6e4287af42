# Stage 2: the whole block in one register.
#
# The S-box lies in 16 registers, where shufb looks up all 16 bytes at once: see
# sub_bytes in aes.inc. A round falls from 88 instructions to 37. But they
# are one chain, so the SPU spends much of its time waiting for results.

	.include "aes.inc"

	registers 3, blocks, bytes, key, keys, last_key, done, shift, shift_turn, turn_twice
	registers next_register, x, index, bit5, bit7, p, q, r, below, carry, twice
	register_arrays 16, sbox

	function aes_encrypt
	load_sbox
	load_patterns
	ila	last_key, round_keys + 16 * ROUNDS
block:
	hbrr	next_round, each_round
	lqd	x, 0(blocks)
	lqr	key, round_keys
	ila	keys, round_keys + 16
	xor	x, x, key

	.balign	8
each_round:
	sub_bytes x
	# ShiftRows and MixColumns. With a, b, c, d down a column and + for xor,
	# a becomes 2a + 3b + c + d, which is 2(a + b) + b + (c + d).
	shufb	below, x, x, shift_turn	# b
	shufb	x, x, x, shift		# a
	lqd	key, 0(keys)
	ai	keys, keys, 16
	xor	x, x, below		# a + b
	# Doubling shifts a byte left, and adds 0x1b if its top bit falls out.
	shlqbii	twice, x, 1
	clgtbi	carry, x, 127
	shufb	x, x, x, turn_twice	# c + d
	andbi	carry, carry, 0x1b
	xor	below, below, key	# AddRoundKey
	andbi	twice, twice, 0xfe	# the low bit came from the next byte
	xor	below, below, carry
	xor	x, x, twice
	ceq	done, keys, last_key
	xor	x, x, below
next_round:
	brz	done, each_round

	hbrr	next_block, block
	lqd	key, 0(keys)
	sub_bytes x
	shufb	x, x, x, shift
	ai	bytes, bytes, -16
	xor	x, x, key
	stqd	x, 0(blocks)
	ai	blocks, blocks, 16
next_block:
	brnz	bytes, block
	bi	$lr
	end_function
