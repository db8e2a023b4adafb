/* distinct.h: counts distinct addresses in bounded memory: exactly among a few accesses, and among
 * many with a HyperLogLog sketch, whose error is about 1%. */
#ifndef CTX_DICE_DISTINCT_H
#define CTX_DICE_DISTINCT_H

#include "common/support/map.h"

enum { CTX_SKETCH_BITS = 14, CTX_MOST_EXACT = 1 << 17 };

struct ctx_distinct {
  uint64_t *hashes; /* Null for a sketch. */
  uint64_t mask, count;
  uint8_t ranks[1 << CTX_SKETCH_BITS]; /* One more than the most zeros that ended a hash. */
};

/* For up to that many accesses at a time. */
struct ctx_distinct *ctx_distinct_new(struct ctx_arena *arena, uint64_t accesses);

static inline void ctx_distinct_add(struct ctx_distinct *set, uint64_t address) {
  uint64_t hash = ctx_hash(ctx_hash(UINT64_MAX, address), 0);
  if (set->hashes) {
    uint64_t slot = hash & set->mask;
    while (set->hashes[slot] && set->hashes[slot] != hash)
      slot = (slot + 1) & set->mask;
    set->count += !set->hashes[slot];
    set->hashes[slot] = hash;
    return;
  }
  uint8_t *rank = &set->ranks[hash >> (64 - CTX_SKETCH_BITS)];
  unsigned zeros = __builtin_ctzll(hash | (uint64_t)1 << (64 - CTX_SKETCH_BITS));
  if (zeros >= *rank)
    *rank = zeros + 1;
}

/* Returns the count, and empties the set. */
uint64_t ctx_distinct_take(struct ctx_distinct *set);

#endif
