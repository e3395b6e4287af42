# Returns 3 n + 1.
	.text
	.global	triple
	.type	triple, @function
triple:
	a	$4, $3, $3
	a	$3, $3, $4
	ai	$3, $3, 1
	bi	$lr
	.size	triple, . - triple
