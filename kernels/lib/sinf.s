# Sine and cosine, of radians. Argument and result are in $3.

	.include "double.inc"
	.global	sinf, cosf, sinf4, cosf4, sinf4_fast, cosf4_fast

	registers 3, x, whole, m, square, sum, shift, quarter
	register_arrays 2, t
	register_arrays 9, k

# x = sin(x + quarters * pi/2), in double precision and rounded to nearest. With
# m the whole number nearest that angle over pi, it is (-1)^m times the sine of
# what m half turns leave of the angle.
.macro sine quarters
	load_doubles whole, 6755399441055744	# 1.5 * 2^52, which has no room for a fraction
	load_doubles k, 0.3183098861837907, 6755399441055744
	load_doubles k+2, 3.141592653589793, 1.2246467991473532e-16	# pi, in two parts
	fesd	x, x
	.if	\quarters
	load_doubles quarter, 0.5
	lr	shift, quarter
	dfma	shift, x, k
	dfa	whole, whole, shift	# m is in the low bits
	dfs	m, whole, k+1
	dfs	m, m, quarter
	.else
	dfma	whole, x, k
	dfs	m, whole, k+1
	.endif
	dfnms	x, m, k+2
	dfnms	x, m, k+3
	dfm	square, x, x
	# Taylor's series, from -1/15! to 1/1!
	hornerd2 sum, square, t, -7.6471637318e-13, 1.60590438368e-10, -2.50521083854e-8, 2.7557319224e-6, -1.98412698413e-4, 8.33333333333333e-3, -0.166666666666667, 1
	dfm	sum, sum, x
	rotqbyi	whole, whole, 4
	shli	whole, whole, 31	# m's parity, as a sign
	frds	x, sum
	xor	x, x, whole
.endm

# float sinf(float x)
	function sinf
	hint_return
	sine	0
	hinted_return
	end_function

# float cosf(float x)
	function cosf
	hint_return
	sine	1
	hinted_return
	end_function

# vector float sinf4(vector float x)
	function sinf4
	hint_return
	sin4_constants k
	sin4	x, x, k, t
	hinted_return
	end_function

# vector float cosf4(vector float x)
	function cosf4
	hint_return
	sin4_constants k
	cos4	x, x, k, t
	hinted_return
	end_function

# vector float sinf4_fast(vector float x)
	function sinf4_fast
	hint_return
	sin4_fast_constants k
	sin4_fast x, x, k, t
	hinted_return
	end_function

# vector float cosf4_fast(vector float x)
	function cosf4_fast
	hint_return
	sin4_fast_constants k
	cos4_fast x, x, k, t
	hinted_return
	end_function
