# Four streams of random numbers, one in each word of the result. The caller keeps
# the state: four quadwords, with each stream's four words not all zero.

	.include "random.inc"
	.global	randomu4, randomf4, randomu4_fast

	registers 3, result, state, t
	register_arrays 4, s

# Steps the state at $3, with one of the macros of random.inc.
.macro draw generator
	lr	state, result
	each 4, lqd s+_i, 16*_i(state)
	\generator result, s, t
	each 4, stqd s+_i, 16*_i(state)
.endm

# vector unsigned randomu4(vector unsigned state[4]): 32 bits, by xoshiro128+.
	function randomu4
	hint_return
	draw	random4
	hinted_return
	end_function

# vector float randomf4(vector unsigned state[4]): from 0 up to but not including 1.
	function randomf4
	hint_return
	draw	uniform4
	hinted_return
	end_function

# vector unsigned randomu4_fast(vector unsigned last): the next, by xorshift.
	function randomu4_fast
	random4_fast result, t
	bi	$lr
	end_function
