# Stage 3: four whole rows of sums stay in 64 registers while the pixels go by.
#
# A pixel then takes 64 independent multiply-adds and 17 loads, and no store. The
# loads are for the next pixel, each just after the last use of its register, and
# pair with the multiply-adds.
#
# The later stages run this too, with two buffers in driver.s.

	.include "covariance.inc"

	.set	VECTORS, TILE / 4
	registers 3, a, b, pixels, row_bytes, at, a_at, b_at, b_end, rows, done, four
	register_arrays 4, word, x		# x[i] is a[i] in every word
	register_arrays VECTORS, y, sum_0, sum_1, sum_2, sum_3
	.set	SAVED, next_register - 80

# Multiply-adds for n vectors of a row, from the one numbered first.
.macro products row, first, n
	each \n, fma sum_\row+\first+_i, x+\row, y+\first+_i, sum_\row+\first+_i
.endm

	function accumulate
	push_frame SAVED
	ila	word, 0x10203
	each 3, orbi word+1+_i, word, 4+4*_i
	mpyu	b_end, pixels, row_bytes
	a	b_end, b_end, b
	ila	at, sums
	il	rows, TILE

four_rows:
	lqd	four, 0(a)
	each VECTORS, lqd y+_i, 16*_i(b)
	lr	a_at, a
	lr	b_at, b
	each 2, shufb x+_i, four, four, word+_i
	each 4*VECTORS, lqd sum_0+_i, 16*_i(at)
	hbrr	again, each_pixel

	.balign	8
each_pixel:
	each_pair 2, "fma sum_0+_i, x, y+_i, sum_0+_i", "shufb x+2+_i, four, four, word+2+_i"
	a	a_at, a_at, row_bytes
	a	b_at, b_at, row_bytes
	products 0, 2, VECTORS-2
	ceq	done, b_at, b_end
	lqd	four, 0(a_at)
	products 1, 0, VECTORS
	each_pair 2, "fma sum_2+_i, x+2, y+_i, sum_2+_i", "shufb x+_i, four, four, word+_i"
	products 2, 2, VECTORS-2
	each_pair VECTORS, "fma sum_3+_i, x+3, y+_i, sum_3+_i", "lqd y+_i, 16*_i(b_at)"
again:
	brz	done, each_pixel

	each 4*VECTORS, stqd sum_0+_i, 16*_i(at)
	il	done, 4 * TILE_ROW_BYTES
	ai	rows, rows, -4
	ai	a, a, 16
	a	at, at, done
	brnz	rows, four_rows
	pop_frame SAVED
	bi	$lr
	end_function
