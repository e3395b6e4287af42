# Stage 1: four pixels at a time, in the order of the formula.
#
# The arithmetic is the scalar program's, on vectors. The two look-ups are not: a load
# has one address, so each takes four loads, and shuffles to sort what they bring.
# Both loops are single chains, and spend most of their cycles waiting.

	.include "sar.inc"

	registers 3, places, ranges, count, antenna, x, y, range, half
	registers next_register, antenna_x, antenna_y, height_squared, centre
	register_arrays 2, t

	function find_ranges
	hbrr	next_range, each_range
	spread_antenna antenna_x, antenna
	sqrt4_constants half
each_range:
	lqd	x, 0(places)
	lqd	y, 16(places)
	fs	x, x, antenna_x
	fs	y, y, antenna_y
	fma	range, x, x, height_squared
	fma	range, y, y, range
	sqrt4	range, range, half, t
	fs	range, range, centre
	stqd	range, 0(ranges)
	ai	count, count, -4
	ai	places, places, 32
	ai	ranges, ranges, 16
next_range:
	brnz	count, each_range
	bi	$lr
	end_function

	registers 3, ranges, image, count, profile, phase_table, phase_rate, half, table_mask, low_half
	registers next_register, range, fixed, fraction, bin, angle, sum_re, sum_im
	registers next_register, re, im, re_step, im_step, cosine, sine
	register_arrays 4, phase, t
	register_arrays 2, transpose_k

# Four registers from first = a table's entries at four offsets.
.macro look_up first, table, offsets
	each 3, rotqbyi t+_i, \offsets, 4*_i+4	# a load looks only at word 0
	lqx	\first, \table, \offsets
	each 3, lqx \first+1+_i, \table, t+_i
.endm

	function add_pulse
	hbrr	next_vector, each_vector
	ila	phase_table, phases
	lqr	phase_rate, job + JOB_PHASE_RATE
	load_floats half, 0.5
	il	table_mask, TABLE_MASK
	ila	low_half, 0xffff
	transpose_constants transpose_k

each_vector:
	# The profile at this range. In fixed point, the high half is the bin and the low half the way to the next.
	lqd	range, 0(ranges)
	cflts	fixed, range, 16
	rotmi	bin, fixed, -12			# times 16 bytes
	and	bin, bin, table_mask
	and	fraction, fixed, low_half
	cuflt	fraction, fraction, 16
	look_up	re, profile, bin
	transpose re, transpose_k, t
	fma	re, fraction, re_step, re
	fma	im, fraction, im_step, im

	# The phase that the wave lost on its way, from the nearest entry.
	fma	angle, range, phase_rate, half
	cflts	angle, angle, 4			# times 16 bytes
	and	angle, angle, table_mask
	look_up	phase, phase_table, angle
	shufb	t, phase, phase+2, transpose_k	# half a transposition is enough
	shufb	t+1, phase+1, phase+3, transpose_k
	shufb	cosine, t, t+1, transpose_k
	shufb	sine, t, t+1, transpose_k+1

	# Their product, added to the image.
	lqd	sum_re, 0(image)
	lqd	sum_im, 16(image)
	fma	sum_re, re, cosine, sum_re
	fma	sum_im, re, sine, sum_im
	fnms	sum_re, im, sine, sum_re
	fma	sum_im, im, cosine, sum_im
	stqd	sum_re, 0(image)
	stqd	sum_im, 16(image)
	ai	count, count, -4
	ai	ranges, ranges, 16
	ai	image, image, 32
next_vector:
	brnz	count, each_vector
	bi	$lr
	end_function
