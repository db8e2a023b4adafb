#include "ctxsan/dice/distinct.h"

#include <string.h>

static void place(struct ctx_distinct *set, uint64_t hash) {
  uint32_t slot = hash >> (64 - CTX_DISTINCT_BITS);
  while (set->hashes[slot] && set->hashes[slot] != hash)
    slot = (slot + 1) % CTX_DISTINCT_SLOTS;
  set->count += !set->hashes[slot];
  set->hashes[slot] = hash;
}

static void thin(struct ctx_distinct *set) {
  uint32_t kept = 0;
  set->mask = set->mask << 1 | 1;
  for (uint32_t slot = 0; slot < CTX_DISTINCT_SLOTS; slot++)
    if (set->hashes[slot] && !(set->hashes[slot] & set->mask))
      set->spare[kept++] = set->hashes[slot];
  memset(set->hashes, 0, sizeof set->hashes);
  set->count = 0;
  while (kept)
    place(set, set->spare[--kept]);
}

void ctx_distinct_insert(struct ctx_distinct *set, uint64_t hash) {
  place(set, hash);
  while (set->count == CTX_DISTINCT_SLOTS / 2)
    thin(set);
}

uint64_t ctx_distinct_take(struct ctx_distinct *set) {
  uint64_t count = set->count * (set->mask + 1);
  memset(set->hashes, 0, sizeof set->hashes);
  set->mask = set->count = 0;
  return count;
}
