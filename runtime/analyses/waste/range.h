/* range.h: accesses of any size and alignment, whatever their history. This is the definition of
 * the three default analyses; fast.h and short.h only take short cuts through it. */
#ifndef CTX_ANALYSES_WASTE_RANGE_H
#define CTX_ANALYSES_WASTE_RANGE_H

#include "core/shadow/access.h"
#include "core/shadow/shadow.h"

struct ctx_ranges {
  void (*load)(const struct ctx_access *access);
  void (*store)(const struct ctx_access *access);
  /* The bytes' last store is this one, and they count as read. */
  void (*zero)(uintptr_t address, uint64_t size, uint32_t handle);
  void (*blame_unread)(struct ctx_chunk *chunk, uint64_t offset, uint64_t size, uint32_t handle);
};

/* One set for each vector width, and the widest that this processor has. */
extern const struct ctx_ranges ctx_ranges_portable, ctx_ranges_avx2, ctx_ranges_avx512;
extern CTX_HIDDEN const struct ctx_ranges *ctx_ranges;

#endif
