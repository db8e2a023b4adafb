#include "ctxsan/dice/distinct.h"

#include <math.h>
#include <string.h>

struct ctx_distinct *ctx_distinct_new(struct ctx_arena *arena, uint64_t accesses) {
  struct ctx_distinct *set = CTX_NEW(arena, struct ctx_distinct, 1);
  if (accesses > CTX_MOST_EXACT)
    return set;
  for (set->mask = 1; set->mask < accesses + accesses / 2;)
    set->mask = 2 * set->mask + 1;
  set->hashes = CTX_NEW(arena, uint64_t, set->mask + 1);
  return set;
}

static double estimate(const struct ctx_distinct *set) {
  const double cells = sizeof set->ranks, bias = 0.7213;
  double sum = 0, empty = 0;
  for (size_t i = 0; i < sizeof set->ranks; i++) {
    sum += ldexp(1, -set->ranks[i]);
    empty += !set->ranks[i];
  }
  double raw = bias * cells * cells / sum;
  /* While many cells are empty, their number says more. */
  return raw < 3 * cells && empty > 0 ? cells * log(cells / empty) : raw;
}

uint64_t ctx_distinct_take(struct ctx_distinct *set) {
  uint64_t count = set->hashes ? set->count : (uint64_t)llround(estimate(set));
  if (set->hashes)
    memset(set->hashes, 0, (set->mask + 1) * sizeof *set->hashes);
  memset(set->ranks, 0, sizeof set->ranks);
  set->count = 0;
  return count;
}
