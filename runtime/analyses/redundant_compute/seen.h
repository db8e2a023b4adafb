/* seen.h: when a thread last computed each result, by its key. The table grows up to max_values,
 * and then forgets. */
#ifndef CTX_ANALYSES_COMPUTED_SEEN_H
#define CTX_ANALYSES_COMPUTED_SEEN_H

#include "ctxsan/client.h"

enum { CTX_SEEN_SMALL = 1 << 14 };

struct ctx_seen_entry {
  uint64_t key;
  ctxsan_moment when;
};

/* It starts zeroed. */
struct ctx_seen {
  struct ctx_seen_entry *table; /* With open addressing, and at most half full. */
  uint64_t capacity, used, forgotten;
  bool is_full;
  bool hurries; /* The table has been overwritten twice, so all but math calls use `small`. */
  struct ctx_seen_entry small[CTX_SEEN_SMALL];
};

void ctx_seen_grow(struct ctx_seen *seen);
void ctx_seen_report_losses(struct ctx_seen *seen);
void ctx_seen_forget(struct ctx_seen *seen);

static inline struct ctx_seen_entry *ctx_seen_find(const struct ctx_seen *seen, uint64_t key) {
  uint64_t at = (key >> 20) & (seen->capacity - 1);
  while (seen->table[at].key != key && seen->table[at].key && !seen->is_full)
    at = (at + 1) & (seen->capacity - 1);
  return &seen->table[at];
}

/* Returns when this key was last seen, or 0. In a full table it takes the place of another. */
static inline ctxsan_moment ctx_seen_exchange(struct ctx_seen *seen, uint64_t key,
                                              ctxsan_moment now, bool is_math) {
  enum { BATCH = 1 << 16 };
  if (!seen->is_full && seen->used >= seen->capacity / 2)
    ctx_seen_grow(seen);
  struct ctx_seen_entry *entry = (seen->hurries && !is_math) || !seen->table
                                     ? &seen->small[(key >> 20) % CTX_SEEN_SMALL]
                                     : ctx_seen_find(seen, key);
  struct ctx_seen_entry before = *entry;
  *entry = (struct ctx_seen_entry){key, now};
  if (before.key == key)
    return before.when;
  seen->used++;
  if (seen->is_full && ++seen->forgotten == BATCH) {
    ctx_seen_report_losses(seen);
    seen->hurries = seen->used > 2 * seen->capacity;
  }
  return 0;
}

#endif
