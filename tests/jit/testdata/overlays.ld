SECTIONS {
	OVERLAY : {
		.first { *(.text.first) }
		.second { *(.text.second) }
		.third { *(.text.third) }
	}
} INSERT BEFORE .text;
