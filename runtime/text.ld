/* Gathers the runtime's code between two symbols, so that its frames can be left out of paths. */
SECTIONS {
  .text 0 : {
    ctx_text_begin = .;
    *(.text .text.*)
    ctx_text_end = .;
  }
  ctxsan_clients 0 : { KEEP(*(ctxsan_clients)) }
  ctx_direct 0 : { KEEP(*(ctx_direct)) }
  .eh_frame 0 : { KEEP(*(.eh_frame)) }
}
