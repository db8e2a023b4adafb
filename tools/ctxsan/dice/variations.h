/* variations.h: changes to a loop's x86 instructions that show what holds it back. They keep the
 * loop's shape and not its results, since llvm-mca only schedules it. */
#ifndef CTX_DICE_VARIATIONS_H
#define CTX_DICE_VARIATIONS_H

#include "ctxsan/dice/ports.h"

enum ctx_variation_kind {
  CTX_VARY_CHAIN,    /* One register no longer waits for the iteration before. */
  CTX_VARY_DIVIDE,   /* Divisions and roots become multiplications. */
  CTX_VARY_MULTIPLY, /* Integer multiplications become additions. */
};

struct ctx_variation {
  enum ctx_variation_kind kind;
  const char *text; /* The whole loop, a line for each instruction. */
};

/* Lists those that apply, the likeliest to be possible in the source first. */
uint32_t ctx_vary_loop(struct ctx_arena *arena, const struct ctx_loop_code *code,
                       struct ctx_variation **variations);

const char *ctx_loop_text(struct ctx_arena *arena, const struct ctx_loop_code *code);

#endif
