/* sequences.h: pairs the items of two lists, keeping their order, for the highest total score. */
#ifndef CTX_CTXSAN_DIFF_SEQUENCES_H
#define CTX_CTXSAN_DIFF_SEQUENCES_H

#include "common/support/arena.h"

#include <stdint.h>

struct ctx_sequences {
  struct ctx_arena *arena;
  /* Positive if they may pair. */
  int (*score)(const void *context, uint32_t first, uint32_t second);
  void (*pair)(void *context, uint32_t first, uint32_t second);
  void *context;
};

struct ctx_span {
  uint32_t begin, end;
};

void ctx_pair_sequences(const struct ctx_sequences *sequences, struct ctx_span first,
                        struct ctx_span second);

#endif
