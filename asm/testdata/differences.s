# Where GNU as refuses a line or gets it wrong. The bytes after "=" are those of the equivalent plain line.
	nop	$127			# = 4020007f
	nop	127			# = 4020007f
	ai	$3, $4, 1		// = 1c004203
	ai	r3, $r4, 1		# = 1c004203
	.set	r5, 3
	ai	r5, $4, 1		# = 1c004203
	.set	spare, 3
	.set	lrx, 4
	ai	spare, $lrx, 1		# = 1c004203
	br	eight			# = 32000100
	cflts	$3, $3, eight		# = 76294183
	stop	eight			# = 00000008
	ilhu	$3, wide@h		# = 41091a03
	.sleb128 1==1			# = 7f
	.bss
	.space	4			# =
	.set	eight, 8
	.set	wide, 0x12345678
