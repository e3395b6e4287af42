# Returns n / 2.
	.text
	.global	halve
	.type	halve, @function
halve:
	rotmi	$3, $3, -1
	bi	$lr
	.size	halve, . - halve
