# What the driver and the stages agree on.

	.set	BINS, 32		# of half a mean free path; the last has all that is deeper
	.set	REFLECTED, BINS		# further entries of the totals
	.set	GAMBLED, BINS + 1	# what roulette added, less what it took
	.set	TOTALS, BINS + 2

	# Sums of floats would drift, since the SPU truncates every one. So weights are
	# tallied as integers, with this many bits of fraction. A word then holds 2,048
	# whole photons, and takes half as many before it is added to the totals.
	.set	FRACTION, 21
	.set	PHOTONS_A_WORD, 1024
