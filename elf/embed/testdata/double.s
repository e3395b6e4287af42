# Answers a word in the mailbox with twice that word.
	.global	_start
_start:	rdch	$3, $SPU_RdInMbox
	a	$3, $3, $3
	wrch	$SPU_WrOutMbox, $3
	stop	0x2000
