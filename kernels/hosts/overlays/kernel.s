# Exits with the number of Collatz steps from argp down to 1. The two kinds of
# step are overlays, which the manager fetches from the image in the host's memory.

	.text
	.global	main
	.type	main, @function
main:
	stqd	$lr, 16($sp)
	stqd	$80, -16($sp)
	stqd	$sp, -48($sp)
	ai	$sp, $sp, -48

	rotqbyi	$3, $4, 4
	il	$80, -1			# steps
step:
	ai	$80, $80, 1
	ceqi	$4, $3, 1
	brnz	$4, done
	andi	$4, $3, 1
	brnz	$4, odd
	brsl	$lr, halve
	br	step
odd:
	brsl	$lr, triple
	br	step
done:
	lr	$3, $80
	ai	$sp, $sp, 48
	lqd	$80, -16($sp)
	lqd	$lr, 16($sp)
	bi	$lr
	.size	main, . - main
