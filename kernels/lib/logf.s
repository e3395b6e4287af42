# The natural logarithm of a positive number. Argument and result are in $3.

	.include "double.inc"
	.global	logf, logf4, logf4_fast

	registers 3, x, e, divisor, s, square, sum
	register_arrays 2, t, d
	register_arrays 12, k

# float logf(float x): worked out in double precision and rounded to nearest.
# For x = 2^e * (1 + f) and s = f/(2 + f), it is e ln 2 + 2(s + s^3/3 + s^5/5 + ...).
	function logf
	hint_return
	log4_split_constants k
	load_doubles d, 2, 0.6931471805599453
	log4_split x, e, x, k, 1	# exact
	fesd	x, x
	fesd	e, e
	dfa	divisor, x, d
	divd2	s, x, divisor, k+2, t, steps=1
	dfm	square, s, s
	dfm	e, e, d+1
	# from 2/13 to 2/1
	hornerd2 sum, square, t, 0.153846153846, 0.181818181818, 0.222222222222, 0.285714285714, 0.4, 0.666666666666667, 2
	dfma	e, sum, s
	frds	x, e
	hinted_return
	end_function

# vector float logf4(vector float x)
	function logf4
	hint_return
	log4_constants k
	log4	x, x, k, t
	hinted_return
	end_function

# vector float logf4_fast(vector float x)
	function logf4_fast
	hint_return
	log4_fast_constants k
	log4_fast x, x, k, t
	hinted_return
	end_function
