# SAYS: Pad the loop at .*: `nop` at .* goes to the even pipe
	.include "data.inc"
f:	ila	$10, data
	il	$11, 256
	hbrr	back, loop
	.align	3
loop:
	ai	$11, $11, -1
.if AFTER
	lnop
.else
	nop
.endif
	a	$3, $3, $24
	lqd	$21, 16($10)
	a	$4, $4, $25
	lqd	$22, 32($10)
	a	$5, $5, $26
	lqd	$23, 48($10)
	ai	$10, $10, 64
	rotqbyi	$6, $6, 4
	ai	$7, $7, 1
back:	brnz	$11, loop
	bi	$lr
