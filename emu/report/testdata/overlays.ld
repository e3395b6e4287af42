SECTIONS { OVERLAY : { .ov1 { *(.ov1) } .ov2 { *(.ov2) } } } INSERT AFTER .text;
