/* The two functions share one place in local store. */
SECTIONS {
	OVERLAY : {
		.halve { *halve.o(.text) }
		.triple { *triple.o(.text) }
	}
} INSERT AFTER .text;
