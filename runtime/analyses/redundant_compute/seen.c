#include "analyses/redundant_compute/seen.h"

enum { FIRST_CAPACITY = 1 << 12 };

void ctx_seen_grow(struct ctx_seen *seen) {
  struct ctx_seen_entry *old = seen->table;
  uint64_t count = seen->capacity, capacity = count ? 2 * count : FIRST_CAPACITY;
  bool may_grow = seen->used < ctxsan_count_option("max_values");
  struct ctx_seen_entry *table = may_grow ? ctxsan_map(capacity * sizeof *table) : NULL;
  seen->is_full = !table;
  if (!table)
    return;
  seen->table = table;
  seen->capacity = capacity;
  for (uint64_t i = 0; i < count; i++)
    if (old[i].key)
      *ctx_seen_find(seen, old[i].key) = old[i];
  if (old)
    ctxsan_unmap(old, count * sizeof *old);
}

void ctx_seen_report_losses(struct ctx_seen *seen) {
  ctxsan_lose("values",
              "Results were forgotten, so redundant-compute misses some that are repeated long "
              "after. Raise max_values.",
              seen->forgotten);
  seen->forgotten = 0;
}

void ctx_seen_forget(struct ctx_seen *seen) {
  ctx_seen_report_losses(seen);
  if (seen->table)
    ctxsan_unmap(seen->table, seen->capacity * sizeof *seen->table);
  if (seen->is_full)
    __builtin_memset(seen->small, 0, sizeof seen->small);
  seen->table = NULL;
  seen->capacity = seen->used = 0;
  seen->is_full = seen->hurries = false;
}
