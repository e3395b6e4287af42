/* The nine functions of overlays.s take turns in one region, as large as the largest. */
SECTIONS {
	OVERLAY : {
		.merge1 { *(.merge1) }
		.merge2 { *(.merge2) }
		.merge3 { *(.merge3) }
		.merge4 { *(.merge4) }
		.merge5 { *(.merge5) }
		.merge6 { *(.merge6) }
		.merge7 { *(.merge7) }
		.merge8 { *(.merge8) }
		.merge9 { *(.merge9) }
	}
} INSERT AFTER .text;
