/* slow.h: an access that fast.h does not take goes to pieces.h, or else to range.h. */
#ifndef CTX_CORE_ACCESSES_SLOW_H
#define CTX_CORE_ACCESSES_SLOW_H

#include "core/accesses/pieces.h"
#include "core/objects/scan.h"

void ctx_load_long(const struct ctx_access *access);

CTX_INLINE void ctx_slow_load(struct ctx_access access) {
  if (!ctx_load_pieces(&access, ctx_watch.values)) {
    struct ctx_access copy = access; /* So that the common case keeps it in registers. */
    ctx_load_long(&copy);
  }
}

CTX_INLINE bool ctx_lies_in_dirty_card(const struct ctx_access *access) {
  const struct ctx_chunk *chunk = ctx_chunk_at(access->address);
  return chunk && access->address % CTX_CARD + access->size <= CTX_CARD &&
         ctx_is_dirty(chunk, ctx_chunk_offset(access->address), access->size >= 8);
}

CTX_INLINE void ctx_slow_store(struct ctx_access access) {
  if (!ctx_lies_in_dirty_card(&access)) {
    struct ctx_access copy = access;
    access.is_shared = ctx_open_cards(&copy);
  }
  if (!ctx_store_pieces(&access, ctx_watch.values)) {
    struct ctx_access copy = access;
    if (!ctx_watch.values)
      copy.old_size = 0;
    ctx_ranges->store(&copy);
  }
}

CTX_INLINE void ctx_slow_access(struct ctx_access access, enum ctx_side side) {
  if (side == CTX_LOADS)
    ctx_slow_load(access);
  else
    ctx_slow_store(access);
}

#endif
