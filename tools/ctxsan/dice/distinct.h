/* distinct.h: counts distinct addresses in fixed memory. It is exact until its table fills; then it
 * keeps only those whose hash has ever more zeros at the end, and scales the count. */
#ifndef CTX_DICE_DISTINCT_H
#define CTX_DICE_DISTINCT_H

#include "support/map.h"

enum { CTX_DISTINCT_BITS = 16, CTX_DISTINCT_SLOTS = 1 << CTX_DISTINCT_BITS };

/* Starts zeroed. */
struct ctx_distinct {
  uint64_t mask; /* The bits that must be zero. */
  uint32_t count;
  uint64_t hashes[CTX_DISTINCT_SLOTS], spare[CTX_DISTINCT_SLOTS / 2];
};

void ctx_distinct_insert(struct ctx_distinct *set, uint64_t hash);

static inline void ctx_distinct_add(struct ctx_distinct *set, uint64_t address) {
  uint64_t hash = ctx_hash(ctx_hash(UINT64_MAX, address), 0);
  if (!(hash & set->mask) && set->hashes[hash >> (64 - CTX_DISTINCT_BITS)] != hash)
    ctx_distinct_insert(set, hash);
}

/* Returns the count, and empties the set. */
uint64_t ctx_distinct_take(struct ctx_distinct *set);

#endif
