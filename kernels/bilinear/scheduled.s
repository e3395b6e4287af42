# Stage 2: the same instructions, placed so that both pipes issue in every cycle.
#
# A vector needs 29 cycles of the odd pipe, nearly all to fetch its pixels, and 27 of
# the even pipe. Three things let those run side by side with no stall:
#
# - Four vectors go through each step together. A result of 4 cycles or less is then
#   ready for the next line of the loop, and a load or a product for the line after.
# - The loop is a pipeline. While the odd pipe fetches for one round of 16 pixels,
#   the even pipe blends the round before and locates the round after.
# - Rows have no loop of their own, whose end would cost a missed branch and an empty
#   pipeline. At the end of a row a select picks a different step.
#
# Loads come at most 8 in a row. Instruction fetch needs the local store too, and
# after 10 it would miss its turn.

	.include "bilinear.inc"

	.set	WAYS, 4

	registers 3, out, end, done, width, left, row_ends, pitch, tops, right_half, packed, packed_right
	registers next_register, u_step, u_along, u_wrap, u_limit, v_step, v_along, v_wrap, v_limit
	registers next_register, upper_left, upper_right, lower_left, lower_right
	registers next_register, columns, neighbours, low_halves, lane_1, lane_2, lane_3
	register_arrays WAYS, u, v, address, rotated, first, second, third, fourth, top_piece, next_control
	.set	CARRIED, next_register		# from one round to the next, so they need first values
	register_arrays WAYS, inside_u, inside_v, top, bottom, bottom_piece, across, up, down
	.set	CARRIED_COUNT, next_register - CARRIED
	register_arrays WAYS, control, upper, lower, value
	.set	SAVED, next_register - 80

# Loads the positions of the first round, and the steps from round to round.
.macro load_axis position, step, field
	lqr	\position, tile + \field + AXIS_START
	each 3, lqr \step+1+_i, tile + \field + AXIS_ACROSS + 16*_i
	shli	\step, \step+1, 2
	each WAYS-1, a \position+_i+1, \position+_i, \step
	shli	\step+1, \step+1, 4		# along the row
	a	\step+2, \step+2, \step+1	# to the next row
.endm

# WAYS cycles, with an instruction for each pipe in each.
.macro both even, odd
	each_pair WAYS, "\even", "\odd"
.endm

	function warp
	push_frame SAVED
	load_axis u, u_step, TILE_U
	load_axis v, v_step, TILE_V
	load_corners upper_left
	load_patterns columns
	load_lanes lane_1
	load_constant tops, .long 0x0004080c, 0x1014181c, 0x0004080c, 0x1014181c
	fsmbi	right_half, 0x00ff
	lqr	width, tile + TILE_WIDTH
	lqr	pitch, tile + TILE_PITCH
	shli	pitch, pitch, 16
	lqr	end, tile + TILE_RESULT_BYTES
	ila	out, result - 16
	a	end, end, out

	# Two rounds fill the pipeline. They store nonsense just before the result.
	each CARRIED_COUNT, il CARRIED+_i, 0
	each WAYS, il address+_i, 0
	each WAYS, il next_control+_i, 0
	ai	out, out, -32
	lr	left, width
	il	u_step, 0
	il	v_step, 0
	hbrr	next_round, round

	.balign	8
round:	# Blend the round before.				Fetch lane 0.
	both "selb bottom+_i, bottom+_i, bottom_piece+_i, lane_3", "lqx first+_i, address+_i, upper_left"
	both "mpyu upper+_i, top+_i, across+_i",		"lqx second+_i, address+_i, upper_right"
	both "mpyu lower+_i, bottom+_i, across+_i",		"rotqbyi rotated+_i, address+_i, 4"
	both "mpyhhau upper+_i, top+_i, across+_i",		"lqx third+_i, address+_i, lower_left"
	both "a control+_i, next_control+_i, neighbours",	"lqx fourth+_i, address+_i, lower_right"
	both "mpyhhau lower+_i, bottom+_i, across+_i",		"shufb top+_i, first+_i, second+_i, control+_i"
	both "mpyhhu value+_i, upper+_i, up+_i",		"shufb bottom+_i, third+_i, fourth+_i, control+_i"

	# Make this round's weights.				Fetch lane 1.
	both "shli across+_i, inside_u+_i, 16",			"lqx first+_i, rotated+_i, upper_left"
	both "mpyhhau value+_i, lower+_i, down+_i",		"lqx second+_i, rotated+_i, upper_right"
	both "shli down+_i, inside_v+_i, 16",			"rotqbyi address+_i, rotated+_i, 4"
	both "nor across+_i, across+_i, across+_i",		"lqx third+_i, rotated+_i, lower_left"
	both "nor up+_i, down+_i, down+_i",			"lqx fourth+_i, rotated+_i, lower_right"
	both "selb across+_i, across+_i, inside_u+_i, low_halves", "shufb top_piece+_i, first+_i, second+_i, control+_i"
	both "selb top+_i, top+_i, top_piece+_i, lane_1",	"shufb bottom_piece+_i, third+_i, fourth+_i, control+_i"

	# Count.						Pack the round before.
	ai	left, left, -16;				shufb	packed, value, value+1, tops
	ai	out, out, 16;					shufb	packed_right, value+2, value+3, tops

	# Locate the round after.				Fetch lane 2.
	both "selb bottom+_i, bottom+_i, bottom_piece+_i, lane_1", "lqx first+_i, address+_i, upper_left"
	both "a u+_i, u+_i, u_step",				"lqx second+_i, address+_i, upper_right"
	both "a v+_i, v+_i, v_step",				"rotqbyi rotated+_i, address+_i, 4"
	both "clgt inside_u+_i, u+_i, u_limit",			"lqx third+_i, address+_i, lower_left"
	both "clgt inside_v+_i, v+_i, v_limit",			"lqx fourth+_i, address+_i, lower_right"
	both "andc inside_u+_i, u+_i, inside_u+_i",		"shufb top_piece+_i, first+_i, second+_i, control+_i"
	both "selb top+_i, top+_i, top_piece+_i, lane_2",	"shufb bottom_piece+_i, third+_i, fourth+_i, control+_i"

	#							Fetch lane 3.
	both "selb bottom+_i, bottom+_i, bottom_piece+_i, lane_2", "lqx first+_i, rotated+_i, upper_left"
	both "andc inside_v+_i, v+_i, inside_v+_i",		"lqx second+_i, rotated+_i, upper_right"
	both "rotmi address+_i, inside_u+_i, -16",		"shufb next_control+_i, inside_u+_i, inside_u+_i, columns"
	both "mpyhhau address+_i, inside_v+_i, pitch",		"lqx third+_i, rotated+_i, lower_left"
	both "andbi next_control+_i, next_control+_i, 15",	"lqx fourth+_i, rotated+_i, lower_right"

	# Choose the next step, and store the round before.
	ceqi	row_ends, left, 0;				shufb	top_piece, first, second, control
	ceq	done, out, end;					shufb	top_piece+1, first+1, second+1, control+1
	selb	packed, packed, packed_right, right_half;	shufb	top_piece+2, first+2, second+2, control+2
	selb	left, left, width, row_ends;			shufb	top_piece+3, first+3, second+3, control+3
	both "selb top+_i, top+_i, top_piece+_i, lane_3",	"shufb bottom_piece+_i, third+_i, fourth+_i, control+_i"
	selb	u_step, u_along, u_wrap, row_ends;		stqd	packed, 0(out)
	selb	v_step, v_along, v_wrap, row_ends
next_round:
	brz	done, round

	pop_frame SAVED
	bi	$lr
	end_function
