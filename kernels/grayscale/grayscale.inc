# A pixel is a word: red, green, blue and alpha. The first three stages each define
#
#	convert(pixels, bytes)		red = green = blue = the luminance, in place
#
# and the last two change how the pixels reach it. bytes is a multiple of 128.

	.include "simd.inc"
	.include "dma.inc"

	.set	CHUNK_BYTES, MFC_MAX_DMA_SIZE

# The job from the host has a quadword for each field.
	.set	JOB_IN, 0
	.set	JOB_OUT, 16
	.set	JOB_BYTES, 32
	.set	JOB_SHARE, 48		# the bytes for each SPE
	.set	JOB_SIZE, 64

# Fetches the job that main was given, and loads three fields. Overwrites $5 to $7.
.macro fetch_job in, out, bytes
	.pushsection .bss
	.balign	128
job:	.space	JOB_SIZE
	.popsection
	ila	$5, job
	il	$6, JOB_SIZE
	il	$7, 0
	dma_get	$5, $4, $6, $7
	dma_wait $7
	lqr	\in, job + JOB_IN
	lqr	\out, job + JOB_OUT
	lqr	\bytes, job + JOB_BYTES
.endm

# Four registers: the weights of red, green and blue, and a half to round with.
# The weights add up to 1, so no luminance is above 255.
.macro load_weights first
	load_floats \first, 0.29891, 0.58661, 0.11448, 0.5
.endm

# Five registers for the vector stages. Three shuffles take one colour from each of
# four pixels and widen it to a word: a control byte of 0x80 gives zero. The fourth
# copies a word's low byte over the whole word. The last selects the alpha bytes.
.macro load_patterns first
	load_constant \first, .long 0x80808000, 0x80808004, 0x80808008, 0x8080800c
	ai	\first+1, \first, 1
	ai	\first+2, \first, 2
	load_constant \first+3, .long 0x03030303, 0x07070707, 0x0b0b0b0b, 0x0f0f0f0f
	il	\first+4, 0xff
.endm
