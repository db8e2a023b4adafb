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

/* `capacity` is a power of two. The caller must give a new entry its context. */
static inline struct ctx_recent *ctx_recent_at(struct ctx_recent *entries, uint32_t capacity,
                                               uint32_t *used, uint64_t digest) {
  uint32_t at = digest % capacity;
  for (; entries[at].context; at = (at + 1) % capacity)
    if (entries[at].digest == digest)
      return &entries[at];
  if (++*used > capacity / 2) {
    __builtin_memset(entries, 0, capacity * sizeof *entries);
    *used = 1;
    at = digest % capacity;
  }
  entries[at].digest = digest;
  return &entries[at];
}

#endif
