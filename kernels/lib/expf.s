# The exponential. Argument and result are in $3.

	.include "double.inc"
	.global	expf, expf4, expf4_fast

	registers 3, x, limit, beyond, sign, whole, m, sum
	register_arrays 2, t
	register_arrays 11, k

# float expf(float x): worked out in double precision and rounded to nearest.
# exp(x) = 2^m * exp(r), where m is the whole number nearest x/ln 2.
	function expf
	hint_return
	ilhu	limit, 0x42c8		# 100: past it, any result is 0 or too large
	copysign4_constants sign
	fcmgt	beyond, x, limit
	copysign4 limit, limit, x, sign
	selb	x, x, limit, beyond
	load_doubles whole, 6755399441055744	# 1.5 * 2^52, which has no room for a fraction
	load_doubles k, 1.4426950408889634, 0.6931471805599453, 6755399441055744
	fesd	x, x
	dfma	whole, x, k		# m is in the low bits
	dfs	m, whole, k+2
	dfnms	x, m, k+1		# r
	# Taylor's series, from 1/9! to 1/0!
	hornerd2 sum, x, t, 2.7557319224e-6, 2.48015873016e-5, 1.98412698413e-4, 1.38888888889e-3, 8.33333333333e-3, 0.0416666666666667, 0.166666666666667, 0.5, 1, 1
	rotqbyi	whole, whole, 4
	shli	whole, whole, 20
	fsmbi	t, 0xf000
	and	whole, whole, t
	a	sum, sum, whole		# add m to the exponent
	frds	x, sum
	hinted_return
	end_function

# vector float expf4(vector float x)
	function expf4
	hint_return
	exp4_constants k
	exp4	x, x, k, t
	hinted_return
	end_function

# vector float expf4_fast(vector float x)
	function expf4_fast
	hint_return
	exp4_fast_constants k
	exp4_fast x, x, k, t
	hinted_return
	end_function
