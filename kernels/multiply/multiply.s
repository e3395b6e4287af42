# One instruction multiplies four pairs of numbers. Run it with:  spu-run multiply.s
#
# OUTPUT: First_value: 12288.000000
# EXPECT: product:f32 = 12288 2190 384 48

	.include "simd.inc"

	.data
	.balign	16				# loads and stores move aligned quadwords
first:	.float	4096, 730, 128, 12
second:	.float	3, 3, 3, 4
product:
	.space	16
format:	.string	"First_value: %f\n"

	registers 5, x, y

	function main
	push_frame
	lqr	x, first
	lqr	y, second
	fm	x, x, y
	stqr	x, product

	ila	$3, format
	fesd	$4, x				# printf takes a double; this widens words 0 and 2
	brsl	$lr, printf

	il	$3, 0
	pop_frame
	bi	$lr
	end_function
