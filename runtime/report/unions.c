#include "report/unions.h"

#include "support/sort.h"

enum { SLACK = 4096 };

static int by_begin(const void *a, const void *b, void *unused) {
  (void)unused;
  return CTX_ORDER(((const struct ctx_profile_range *)a)->begin,
                   ((const struct ctx_profile_range *)b)->begin);
}

static void compact(struct ctx_union *sets) {
  ctx_sort(sets->ranges, sets->count, sizeof *sets->ranges, by_begin, NULL);
  size_t kept = 0;
  for (size_t i = 0; i < sets->count; i++) {
    struct ctx_profile_range range = sets->ranges[i];
    if (!kept || range.begin > sets->ranges[kept - 1].end)
      sets->ranges[kept++] = range;
    else if (range.end > sets->ranges[kept - 1].end)
      sets->ranges[kept - 1].end = range.end;
  }
  sets->count = sets->compacted = kept;
}

void ctx_union_add(struct ctx_union *sets, uint64_t set) {
  struct ctx_profile_set added = sets->profile->sets[set];
  for (uint32_t i = 0; i < added.range_count; i++)
    *CTX_PUSH(sets->arena, sets->ranges, sets->count) =
        sets->profile->ranges[added.first_range + i];
  if (sets->count > 2 * sets->compacted + SLACK) /* Memory follows the result, not the input. */
    compact(sets);
}

uint64_t ctx_union_take(struct ctx_union *sets) {
  compact(sets);
  uint64_t size = 0;
  for (size_t i = 0; i < sets->count; i++)
    size += sets->ranges[i].end - sets->ranges[i].begin;
  sets->count = sets->compacted = 0;
  return size;
}
