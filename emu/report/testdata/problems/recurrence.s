# SAYS: Break the recurrence in
	.include "data.inc"
f:	ila	$10, data
	il	$11, 1024 >> AFTER
	il	$12, 3
	il	$3, 0
	il	$4, 0
	hbrr	back, loop
	.align	3
loop:
.if AFTER
	ai	$11, $11, -1
	mpya	$3, $12, $12, $3
	mpya	$4, $12, $12, $4
.else
	ai	$11, $11, -1
	mpya	$3, $12, $12, $3
.endif
back:	brnz	$11, loop
	a	$3, $3, $4
	bi	$lr
