# Stage 1: table look-ups, as on any 32-bit processor.
#
# A table gives, for one byte, what SubBytes and MixColumns make of it in a column.
# A round is then 16 look-ups. Each column lies in word 0 of a register, and each
# entry in a quadword of its own, so that a load needs no rotation after it.

	.include "aes.inc"

# For S-box values s, the columns (2s, s, s, 3s).
.macro mixed values:vararg
	.irp	s, \values
	.set	twice, (\s << 1) ^ ((\s >> 7) * 0x11b)
	.byte	twice, \s, \s, twice ^ \s
	.space	12
	.endr
.endm

# The last round has no MixColumns: (s, 0, 0, 0).
.macro unmixed values:vararg
	.irp	s, \values
	.long	\s << 24, 0, 0, 0
	.endr
.endm

	.section .rodata
	.balign	16
mixed_table:
	sbox_values mixed
unmixed_table:
	sbox_values unmixed

	registers 3, blocks, bytes, key, keys, last_key, table, byte_mask, done, pair, halves
	register_arrays 4, column, next, entry

# One round. Row r of a new column comes from the column r places on, which is
# ShiftRows. The table is for row 0, and its entries are turned for the others.
.macro round
	lqd	key, 0(keys)
	each 4, rotqbyi next+_i, key, 4*_i
	.irp	row, 0, 1, 2, 3
	each 4, roti entry+_i, column+(_i+\row)%4, 8*\row+12	# the byte, times 16
	each 4, and entry+_i, entry+_i, byte_mask
	each 4, lqx entry+_i, table, entry+_i
	.if	\row > 0
	each 4, roti entry+_i, entry+_i, 32-8*\row
	.endif
	each 4, xor next+_i, next+_i, entry+_i
	.endr
	each 4, lr column+_i, next+_i
.endm

	function aes_encrypt
	il	byte_mask, 0xff0
	ila	last_key, round_keys + 16 * ROUNDS
	load_constant pair, .long 0x00010203, 0x10111213, 0x00010203, 0x10111213
	fsmbi	halves, 0x00ff
block:
	hbrr	next_round, each_round
	lqd	column, 0(blocks)
	lqr	key, round_keys
	ila	keys, round_keys + 16
	ila	table, mixed_table
	xor	column, column, key
	each 3, rotqbyi column+1+_i, column, 4+4*_i
each_round:
	round
	ai	keys, keys, 16
	ceq	done, keys, last_key
next_round:
	brz	done, each_round

	hbrr	next_block, block
	ila	table, unmixed_table
	round
	shufb	column, column, column+1, pair
	shufb	column+2, column+2, column+3, pair
	selb	column, column, column+2, halves
	ai	bytes, bytes, -16
	stqd	column, 0(blocks)
	ai	blocks, blocks, 16
next_block:
	brnz	bytes, block
	bi	$lr
	end_function
