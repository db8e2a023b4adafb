/* remedy.h: the changes to a program that the Dicer can try, as changes to a window's events. */
#ifndef CTX_DICE_REMEDY_H
#define CTX_DICE_REMEDY_H

#include "ctxsan/dice/window.h"

enum { CTX_LARGEST_ELEMENT = 4096, CTX_MOST_SHIFTED = 64 };

enum ctx_remedy_kind {
  CTX_REMEDY_NONE,
  CTX_REMEDY_ALONE,     /* Only the region runs, and `other` if that is not 0. */
  CTX_REMEDY_GROUP,     /* All the region's runs come together. */
  CTX_REMEDY_SHIFT,     /* Each of `blocks` starts later. */
  CTX_REMEDY_PAD,       /* `object` has `amount` more bytes after every `stride`. */
  CTX_REMEDY_SPLIT,     /* The `hot` bytes of each `stride` of `object` are packed together. */
  CTX_REMEDY_TRANSPOSE, /* The region goes along the rows of `object`, `amount` bytes at a time. */
  CTX_REMEDY_FOLD,      /* The region keeps to `amount` bytes of `object`. */
  CTX_REMEDY_PREFETCH,  /* `context` prefetches what it will load `amount` turns later. */
  CTX_REMEDY_SELECT,    /* The branch at `context` is gone. */
  CTX_REMEDY_OUTCOMES,  /* It has `amount` `outcomes`, again and again. */
};

struct ctx_remedy {
  enum ctx_remedy_kind kind;
  uint32_t region, other, context, object;
  bool is_small; /* The object is many small blocks, */
  uint64_t base; /* and then its strides count from here. */
  uint64_t stride, amount;
  const bool *hot;
  const uint32_t *outcomes;
  uint32_t block_count;
  struct ctx_shift {
    uint32_t block, bytes;
  } blocks[CTX_MOST_SHIFTED];
};

/* The result is good until the next call. */
struct ctx_events ctx_remedy_apply(struct ctx_window *window, const struct ctx_remedy *remedy);

#endif
