# Stage 3: eight blocks at a time, in two groups that are half a round apart.
#
# Four blocks side by side hide the 4 cycles of a shuffle. That would still leave
# the even pipe idle at times: SubBytes has to shuffle before it can select, while
# MixColumns is nearly all even. So one group substitutes while the other mixes, and
# a round costs a block just its 19 even instructions.

	.include "aes.inc"

	.set	WAYS, 4

	registers 3, blocks, bytes, key, keys, last_key, done, shift, shift_turn, turn_twice
	register_arrays WAYS, ahead, behind, index, bit5, bit7, p, q, r, below, carry, twice
	register_arrays 16, sbox

.macro both even, odd
	each_pair WAYS, "\even", "\odd"
.endm

# SubBytes of group x, woven into the rest of a round of group y. The instructions
# are those of simd.s. No row needs a result from less than a row before.
.macro half_round x, y
	both	"andbi index+_i, \x+_i, 31",		"shufb below+_i, \y+_i, \y+_i, shift_turn"
	both	"clgtbi bit7+_i, \x+_i, 127",		"shufb \y+_i, \y+_i, \y+_i, shift"
	both	"xor \y+_i, \y+_i, below+_i",		"shlqbii bit5+_i, \x+_i, 2"
	both	"xor below+_i, below+_i, key",		"look_up p+_i, 0, index+_i"
	both	"clgtbi bit5+_i, bit5+_i, 127",		"look_up q+_i, 1, index+_i"
	both	"selb p+_i, p+_i, q+_i, bit5+_i",	"look_up q+_i, 2, index+_i"
	both	"clgtbi carry+_i, \y+_i, 127",		"look_up r+_i, 3, index+_i"
	both	"selb q+_i, q+_i, r+_i, bit5+_i",	"shlqbii \x+_i, \x+_i, 1"
	both	"clgtbi \x+_i, \x+_i, 127",		"look_up r+_i, 4, index+_i"
	both	"selb p+_i, p+_i, q+_i, \x+_i",		"look_up q+_i, 5, index+_i"
	both	"selb q+_i, r+_i, q+_i, bit5+_i",	"look_up r+_i, 6, index+_i"
	both	"andbi carry+_i, carry+_i, 0x1b",	"look_up index+_i, 7, index+_i"
	both	"selb r+_i, r+_i, index+_i, bit5+_i",	"shlqbii twice+_i, \y+_i, 1"
	both	"selb q+_i, q+_i, r+_i, \x+_i",		"shufb \y+_i, \y+_i, \y+_i, turn_twice"
	each WAYS, selb \x+_i, p+_i, q+_i, bit7+_i
	each WAYS, andbi twice+_i, twice+_i, 0xfe
	each WAYS, xor below+_i, below+_i, carry+_i
	each WAYS, xor \y+_i, \y+_i, twice+_i
	each WAYS, xor \y+_i, \y+_i, below+_i
.endm

	function aes_encrypt
	load_sbox
	load_patterns
	ila	last_key, round_keys + 16 * ROUNDS
group:					# behind follows ahead in the registers
	lqr	key, round_keys
	each 2*WAYS, lqd ahead+_i, 16*_i(blocks)
	ila	keys, round_keys + 16
	each 2*WAYS, xor ahead+_i, ahead+_i, key
	lqd	key, 0(keys)
	.balign	8
	sub_bytes ahead, WAYS

each_round:
	half_round behind, ahead
	ai	keys, keys, 16
	hbrr	next_round, each_round	# a hint reaches only 255 instructions ahead
	half_round ahead, behind
	ceq	done, keys, last_key
	lqd	key, 0(keys)
next_round:
	brz	done, each_round

	hbrr	next_group, group
	sub_bytes behind, WAYS
	ai	bytes, bytes, -32 * WAYS
	each 2*WAYS, shufb ahead+_i, ahead+_i, ahead+_i, shift
	each 2*WAYS, xor ahead+_i, ahead+_i, key
	cgti	done, bytes, 0
	each 2*WAYS, stqd ahead+_i, 16*_i(blocks)
	ai	blocks, blocks, 32 * WAYS
next_group:
	brnz	done, group
	bi	$lr
	end_function
