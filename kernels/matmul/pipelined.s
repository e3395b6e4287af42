# Stage 4: a multiply-add in nearly every cycle.
#
# A block of c, 4 rows by 4 quadwords, stays in 16 registers for all 64 terms. A step
# adds one term to it: 16 multiply-adds on the even pipe. Beside them the odd pipe has
# 16 slots, and needs 13 to prepare the next step in a second set of registers:
#
#	slots 0-3	load a quadword of each row of a, when the last is used up
#	slots 4-7	load 4 quadwords of b
#	slots 8-11	copy the next number of each row of a to all lanes
#	slot 12		store a quadword of the block before, or load one of the block after
#
# So the blocks have two sets of registers too, and the loop does a pair of them.
# Any other even-pipe instruction would cost a cycle, so addresses come from a table.
#
# A tile takes 65,536 multiply-adds, and the budget is 99% of that rate:
#
# RUN: --call multiply_tile --set '$3=0x10000' --set '$4=0x14000' --set '$5=0x18000' \
# RUN: --set 0x10000=f32:2,3 --set 0x14000=f32:1,2,3,4 --set 0x14100=f32:10,20,30,40
# EXPECT: 0x18000:f32:4 = 32 64 96 128
# CYCLES: 66197

	.include "tile.inc"

	.set	BLOCK_BYTES, 4 * 16			# of each of its rows
	.set	PAIRS_ACROSS, ROW_BYTES / (2 * BLOCK_BYTES)
	.set	PAIRS, PAIRS_ACROSS * SIDE / 4

	registers 3, a, b, c, b_far, c_done, bases, pointers, entry, table, pairs_left
	register_arrays 4, a_quad, lane
	register_arrays 2*4, x, y
	register_arrays 2*16, sum

	.section .rodata
	.balign	16
# For each pair of blocks, the offsets for a, b, b_far and c. A load reaches only 8 KiB
# each way, so b and b_far point to the middles of the upper and lower half of b.
# The last entry is the first again: the loop prepares one pair too many.
offsets:
	.set	n, 0
	.rept	PAIRS + 1
	.set	down, (n % PAIRS) / PAIRS_ACROSS * 4 * ROW_BYTES
	.set	across, n % PAIRS_ACROSS * 2 * BLOCK_BYTES
	.long	down, across + 16 * ROW_BYTES, across + 48 * ROW_BYTES, down + across
	.set	n, n + 1
	.endr

# Moves quadword number q of a block of c, 0 or 1 of its pair, to or from its register.
.macro move_sum instruction, block, q, pointer
	\instruction sum + 16*(\block) + (\q), (\q)/4*ROW_BYTES + (\block)*BLOCK_BYTES + (\q)%4*16(\pointer)
.endm

# One of the odd-pipe slots 0 to 11 that prepare a term of a block.
.macro prepare block, term, slot
	.set	set, 4 * ((\term) % 2)
	.set	index, (\slot) % 4
	.if	\slot >= 8
	shufb	x + set + index, a_quad + index, a_quad + index, lane + (\term) % LANES
	.elseif	\slot >= 4 && \term < 32
	lqd	y + set + index, ((\term) - 16)*ROW_BYTES + (\block)*BLOCK_BYTES + 16*index(b)
	.elseif	\slot >= 4
	lqd	y + set + index, ((\term) - 48)*ROW_BYTES + (\block)*BLOCK_BYTES + 16*index(b_far)
	.elseif	(\term) % LANES == 0
	lqd	a_quad + index, index*ROW_BYTES + (\term)*NUMBER_BYTES(a)
	.else
	idle
	.endif
.endm

# An odd-pipe slot with nothing to do. It keeps the next pair at its even address.
.macro idle
	.ifndef	NEVER_PAIRS
	lnop
	.endif
.endm

# The steps for count terms of a block, from first on.
.macro steps block, first, count
	.set	term, \first
	.rept	\count
	.set	slot, 0
	.rept	16
	.set	total, sum + 16*\block + slot
	.if	NUMBER_BYTES == 4
	fma	total, x + 4*(term%2) + slot/4, y + 4*(term%2) + slot%4, total
	.else
	dfma	total, x + 4*(term%2) + slot/4, y + 4*(term%2) + slot%4
	.endif
	.if	slot < 12
	prepare	(\block+(term+1)/SIDE)%2, (term+1)%SIDE, slot
	.elseif	slot == 12 && term < 16
	move_sum stqd, 1-\block, term, c_done
	.elseif	slot == 12 && term < 32
	move_sum lqd, 1-\block, term-16, c
	.else
	idle
	.endif
	.set	slot, slot + 1
	.endr
	.set	term, term + 1
	.endr
.endm

	function multiply_tile
	.set	n, 0					# lane + n copies lane n to all
	.rept	LANES
	.if	NUMBER_BYTES == 4
	load_constant lane+n, .fill 4, 4, 0x00010203 + n*0x04040404
	.else
	load_constant lane+n, .quad 0x0001020304050607 + n*0x0808080808080808, 0x0001020304050607 + n*0x0808080808080808
	.endif
	.set	n, n + 1
	.endr
	load_constant pointers, .long 0x00010203, 0x10111213, 0x10111213, 0
	load_constant entry, .long 0x00010203, 0x04050607, 0x08090a0b, 0x10111213
	shufb	bases, a, b, pointers
	shufb	bases, bases, c, entry			# a, b, b, c
	lqr	entry, offsets
	a	pointers, bases, entry
	rotqbyi	b, pointers, 4
	rotqbyi	b_far, pointers, 8
	lqr	entry, offsets + 16
	ila	table, offsets + 32
	il	pairs_left, PAIRS

	# The loop starts by storing the block before, so give it one that changes nothing.
	lr	c_done, c
	each	32, move_sum lqd, _i/16, _i%16, c
	each	12, prepare 0, 0, _i

	.balign	8
pair:	steps	0, 0, SIDE

	a	pointers, bases, entry			# of the next pair, all four in one sum
	lqd	entry, 0(table)
	ai	table, table, 16
	lnop
	lr	c_done, c
	rotqbyi	c, pointers, 12
	steps	1, 0, SIDE-2

	ai	pairs_left, pairs_left, -1
	hbrr	next_pair, pair				# a hint reaches only 255 instructions
	steps	1, SIDE-2, 1

	lr	a, pointers				# the last step prepares the next pair's first
	rotqbyi	b, pointers, 4
	nop
	rotqbyi	b_far, pointers, 8
	steps	1, SIDE-1, 1
next_pair:
	brnz	pairs_left, pair

	each	16, move_sum stqd, 1, _i, c_done
	bi	$lr
	end_function
