/* cfi.h: reads from .eh_frame how to get from one frame to its caller's.
 *
 * Only the stack and frame pointers are followed, so a frame's whole rule fits in 32 bits.
 * docs/architecture.md says why libunwind does not serve. */
#ifndef CTX_PLATFORM_CFI_H
#define CTX_PLATFORM_CFI_H

#include <stdint.h>

/* Where the caller's stack pointer, DWARF's CFA, comes from. */
enum ctx_step_kind {
  CTX_STEP_NONE,      /* The outermost frame, or one that we cannot follow. */
  CTX_STEP_FROM_SP,   /* sp + 8 * words */
  CTX_STEP_FROM_FP,   /* fp + 8 * words */
  CTX_STEP_REALIGNED, /* Stored at rbp - 8 * words, with the caller's rbp at rbp. GCC makes these.
                       */
  CTX_STEP_SIGNAL,    /* sp points to what the kernel saved. */
};

#ifdef __x86_64__
enum { CTX_STEP_WORD_BITS = 22, CTX_STEP_FP_BITS = 5, CTX_STEP_BITS = 30 };

struct ctx_step {
  uint32_t kind : CTX_STEP_BITS - CTX_STEP_WORD_BITS - CTX_STEP_FP_BITS;
  uint32_t words : CTX_STEP_WORD_BITS;
  uint32_t saved_fp : CTX_STEP_FP_BITS; /* Words below the CFA; 0 if rbp is still the caller's. */
};
#else
enum { CTX_STEP_WORD_BITS = 14, CTX_STEP_BITS = 32 };

struct ctx_step {
  uint32_t kind : 3;
  uint32_t words : CTX_STEP_WORD_BITS;
  uint32_t saved_return : CTX_STEP_WORD_BITS; /* Words below the CFA; 0 if it is still in x30. */
  uint32_t saves_fp : 1;                      /* In the word below that. */
};
#endif

/* Both take the address of any byte of an instruction. The second gives 0 if it is unknown. */
struct ctx_step ctx_cfi_step(uintptr_t pc);
uintptr_t ctx_cfi_function(uintptr_t pc);

#endif
