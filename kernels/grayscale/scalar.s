# Stage 1: a pixel at a time. single.s brings the pixels.
#
# The SPU loads and stores only quadwords, so a lone pixel is rotated out of its
# quadword and shuffled back into it. Each step waits for the one before.
#
# RUN: --call convert --set '$3=0x10000' --set '$4=128' --set 0x10000=u32:0xff0000ff,0x00ff0080,0x0000ff00,0xffffffff
# EXPECT: 0x10000:u32:4 = 0x4c4c4cff 0x96969680 0x1d1d1d00 0xffffffff

	.include "grayscale.inc"

	registers 3, pixels, left, pixel, red, green, blue, alpha, gray
	registers next_register, red_weight, green_weight, blue_weight, half

	function convert
	hbrr	next_pixel, each_pixel
	load_weights red_weight

each_pixel:
	load_scalar pixel, pixels
	rotmi	red, pixel, -24
	rotmi	green, pixel, -16
	rotmi	blue, pixel, -8
	andi	alpha, pixel, 0xff
	andi	green, green, 0xff
	andi	blue, blue, 0xff

	cuflt	red, red, 0
	cuflt	green, green, 0
	cuflt	blue, blue, 0
	fma	gray, red, red_weight, half
	fma	gray, green, green_weight, gray
	fma	gray, blue, blue_weight, gray
	cfltu	gray, gray, 0

	shli	red, gray, 24
	shli	green, gray, 16
	shli	blue, gray, 8
	or	pixel, alpha, red
	or	pixel, pixel, green
	or	pixel, pixel, blue
	store_scalar pixel, pixels

	ai	left, left, -4
	ai	pixels, pixels, 4
next_pixel:
	brnz	left, each_pixel
	bi	$lr
	end_function
