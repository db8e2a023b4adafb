/* Gathers the runtime's code between two symbols, so that its frames can be left out of paths; and
 * its zeroed data, which mlockall leaves out. */
SECTIONS {
  .text 0 : {
    ctx_text_begin = .;
    *(.text .text.*)
    ctx_text_end = .;
  }
  .bss 0 : {
    ctx_bss_begin = .;
    *(.bss .bss.*)
    ctx_bss_end = .;
  }
  ctxsan_clients 0 : { KEEP(*(ctxsan_clients)) }
  ctx_direct 0 : { KEEP(*(ctx_direct)) }
  .eh_frame 0 : { KEEP(*(.eh_frame)) }
}
