/* recent.h: a thread's set of digests, with the context that last had each. It starts afresh when
 * it is half full, which bounds its memory and its probes. */
#ifndef CTX_ANALYSES_SHARED_RECENT_H
#define CTX_ANALYSES_SHARED_RECENT_H

#include "ctxsan/client.h"

struct ctx_recent {
  uint64_t digest;
  ctxsan_context context; /* 0 in an entry that is new. */
  uint32_t stamp;         /* The caller's. */
};

static inline uint64_t ctx_digest(uint64_t digest, uint64_t value) {
  unsigned __int128 product = (unsigned __int128)(digest ^ value) * 0x9E3779B97F4A7C15u;
  return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

/* A place's mark is 0 if it is empty, and else a part of its digest. The marks stay in the cache
 * and the entries are filled in order, so a new digest waits for no memory. */
#define CTX_RECENT_SET(capacity)                                                                   \
  struct {                                                                                         \
    uint32_t used;                                                                                 \
    uint8_t marks[capacity];                                                                       \
    uint16_t numbers[capacity];                                                                    \
    struct ctx_recent entries[(capacity) / 2];                                                     \
  }
#define CTX_RECENT_AT(set, digest)                                                                 \
  ctx_recent_at((set).entries, (set).marks, (set).numbers, sizeof(set).marks, &(set).used, digest)

/* `capacity` is a power of two, up to 2^17. The caller must give a new entry its context. */
static inline struct ctx_recent *ctx_recent_at(struct ctx_recent *entries, uint8_t *marks,
                                               uint16_t *numbers, uint32_t capacity, uint32_t *used,
                                               uint64_t digest) {
  uint32_t at = digest % capacity;
  uint8_t mark = digest >> 56 | 1;
  for (; marks[at]; at = (at + 1) % capacity)
    if (marks[at] == mark && entries[numbers[at]].digest == digest)
      return &entries[numbers[at]];
  if (*used == capacity / 2) {
    __builtin_memset(marks, 0, capacity);
    *used = 0;
    at = digest % capacity;
  }
  marks[at] = mark;
  numbers[at] = *used;
  struct ctx_recent *entry = &entries[(*used)++];
  *entry = (struct ctx_recent){.digest = digest};
  return entry;
}

#endif
