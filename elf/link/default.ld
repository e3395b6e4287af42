/* The default layout of an SPU program. Sections that no line names go after
   the section that is most like them. */
ENTRY(_start)
SECTIONS
{
  /* Code. An interrupt branches to address 0. */
  PROVIDE(__executable_start = SEGMENT_START("text-segment", 0));
  . = SEGMENT_START("text-segment", 0);
  .interrupt : { KEEP(*(.interrupt)) }
  .interp : { *(.interp) }
  .init : { KEEP(*(.init)) }
  .text : {
    *(.text.unlikely .text.*_unlikely .text.unlikely.*)
    *(.text.exit .text.exit.*)
    *(.text.startup .text.startup.*)
    *(.text.hot .text.hot.*)
    *(SORT(.text.sorted.*))
    *(.text .stub .text.* .gnu.linkonce.t.*)
  }
  .fini : { KEEP(*(.fini)) }
  PROVIDE(etext = .); PROVIDE(_etext = .); PROVIDE(__etext = .);

  /* Constants. */
  .rodata : { *(.rodata .rodata.* .gnu.linkonce.r.*) }
  .rodata1 : { *(.rodata1) }
  .fixup : { PROVIDE(__fixup_start = .); KEEP(*(.fixup)) }
  .eh_frame : ONLY_IF_RO { KEEP(*(.eh_frame)) }
  .gcc_except_table : ONLY_IF_RO { *(.gcc_except_table .gcc_except_table.*) }

  /* Variables, from a line of 128 bytes, which DMA moves fastest. */
  . = ALIGN(CONSTANT(MAXPAGESIZE));
  .eh_frame : ONLY_IF_RW { KEEP(*(.eh_frame)) }
  .gcc_except_table : ONLY_IF_RW { *(.gcc_except_table .gcc_except_table.*) }
  .preinit_array : {
    PROVIDE_HIDDEN(__preinit_array_start = .);
    KEEP(*(.preinit_array))
    PROVIDE_HIDDEN(__preinit_array_end = .);
  }
  .init_array : {
    PROVIDE_HIDDEN(__init_array_start = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
    PROVIDE_HIDDEN(__init_array_end = .);
  }
  .fini_array : {
    PROVIDE_HIDDEN(__fini_array_start = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*))) KEEP(*(.fini_array))
    PROVIDE_HIDDEN(__fini_array_end = .);
  }
  /* GCC's start-up code walks these lists from crtbegin's word to crtend's. */
  .ctors : {
    KEEP(*crtbegin*.o(.ctors))
    KEEP(*(EXCLUDE_FILE(*crtend*.o) .ctors)) KEEP(*(SORT(.ctors.*)))
    KEEP(*(.ctors))
  }
  .dtors : {
    KEEP(*crtbegin*.o(.dtors))
    KEEP(*(EXCLUDE_FILE(*crtend*.o) .dtors)) KEEP(*(SORT(.dtors.*)))
    KEEP(*(.dtors))
  }
  .jcr : { KEEP(*(.jcr)) }
  .data.rel.ro : { *(.data.rel.ro.local*) *(.data.rel.ro .data.rel.ro.*) }
  .data : { *(.data .data.* .gnu.linkonce.d.*) }
  .data1 : { *(.data1) }
  _edata = .; PROVIDE(edata = .);
  . = .; /* orphans like .data go above, and those like .bss below */
  __bss_start = .;
  .bss : { *(.bss .bss.* .gnu.linkonce.b.*) *(COMMON) . = ALIGN(. != 0 ? 16 : 1); }

  /* Host addresses, which the loader fills in. The heap follows. */
  .toe ALIGN(128) : { *(.toe) }
  . = ALIGN(16);
  _end = .; PROVIDE(end = .);
  PROVIDE(__stack = 0x3fff0);

  /* Not loaded. */
  .comment 0 : { *(.comment) }
  .debug_aranges 0 : { *(.debug_aranges) }
  .debug_pubnames 0 : { *(.debug_pubnames) }
  .debug_info 0 : { *(.debug_info .gnu.linkonce.wi.*) }
  .debug_abbrev 0 : { *(.debug_abbrev) }
  .debug_line 0 : { *(.debug_line .debug_line.* .debug_line_end) }
  .note.spu_name 0 : { KEEP(*(.note.spu_name)) }
  ._ea 0 : { KEEP(*(._ea)) KEEP(*(._ea.*)) }
  /DISCARD/ : { *(.note.GNU-stack .gnu_debuglink .gnu.lto_* .gnu.warning*) }
}
