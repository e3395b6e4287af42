# Stage 1: four pixels at a time, in the order that one would think of the steps.
#
# Positions and blends are vector arithmetic. Fetching is not: each of the four pixels
# has its own place in the window, and a load takes one address and brings one
# quadword. A pair of neighbours may even lie across two. So a pixel costs four
# loads and two shuffles, and nearly every instruction here waits for the last.

	.include "bilinear.inc"

	registers 3, out, end, done, width, left, pitch, packed, shift_in
	registers next_register, u, u_step, u_wrap, u_limit, v, v_step, v_wrap, v_limit
	registers next_register, upper_left, upper_right, lower_left, lower_right
	registers next_register, columns, neighbours, low_halves, lane_1, lane_2, lane_3
	registers next_register, inside_u, inside_v, address, control, first, second, piece
	registers next_register, top, bottom, across, up, down, upper, lower, value

.macro load_axis position, field
	each 4, lqr \position+_i, tile + \field + 16*_i
	shli	\position+1, \position+1, 2	# four pixels to a step
.endm

# Fetches one lane's pair of pixels from one row, into that lane of pairs.
.macro fetch pairs, lane, left_corner, right_corner
	lqx	first, address, \left_corner
	lqx	second, address, \right_corner
	.if	\lane == 0
	shufb	\pairs, first, second, control
	.else
	shufb	piece, first, second, control
	selb	\pairs, \pairs, piece, lane_1 + \lane - 1
	.endif
.endm

	function warp
	hbrr	next_vector, each_vector
	load_axis u, TILE_U
	load_axis v, TILE_V
	load_corners upper_left
	load_patterns columns
	load_lanes lane_1
	load_constant shift_in, .long 0x04050607, 0x08090a0b, 0x0c0d0e0f, 0x1014181c
	lqr	width, tile + TILE_WIDTH
	lqr	pitch, tile + TILE_PITCH
	shli	pitch, pitch, 16		# to the high half, where row is
	lqr	end, tile + TILE_RESULT_BYTES
	il	packed, 0
	ila	out, result
	a	end, end, out

each_row:
	lr	left, width
each_vector:
	# Compared without sign, a position before the window is beyond it too. Either
	# becomes 0, where the host has put a black row and a black column.
	clgt	inside_u, u, u_limit
	clgt	inside_v, v, v_limit
	andc	inside_u, u, inside_u
	andc	inside_v, v, inside_v
	rotmi	address, inside_u, -16
	mpyhhau	address, inside_v, pitch	# row * pitch + column
	shufb	control, inside_u, inside_u, columns
	andbi	control, control, 15
	a	control, control, neighbours

	.irp	lane, 0, 1, 2, 3
	fetch	top, \lane, upper_left, upper_right
	fetch	bottom, \lane, lower_left, lower_right
	.if	\lane < 3
	rotqbyi	address, address, 4		# a load looks only at word 0
	.endif
	.endr

	shli	across, inside_u, 16
	shli	down, inside_v, 16
	nor	across, across, across
	nor	up, down, down
	selb	across, across, inside_u, low_halves	# the weights of left and right, side by side
	mpyu	upper, top, across
	mpyu	lower, bottom, across
	mpyhhau	upper, top, across
	mpyhhau	lower, bottom, across
	mpyhhu	value, upper, up
	mpyhhau	value, lower, down		# the answers are the top bytes

	# They enter packed from the right. A store ignores the low bits of its
	# address, so every fourth leaves a quadword as it should be.
	shufb	packed, packed, value, shift_in
	stqd	packed, 0(out)
	ai	left, left, -4
	ai	out, out, 4
	a	u, u, u_step
	a	v, v, v_step
next_vector:
	brnz	left, each_vector

	ceq	done, out, end
	a	u, u, u_wrap
	a	v, v, v_wrap
	brz	done, each_row
	bi	$lr
	end_function
