/* slow.h: an access that fast.h does not take goes to pieces.h, or else to range.h. */
#ifndef CTX_CORE_ACCESSES_SLOW_H
#define CTX_CORE_ACCESSES_SLOW_H

#include "core/accesses/pieces.h"

void ctx_load_long(const struct ctx_access *access);

CTX_INLINE void ctx_slow_load(struct ctx_access access) {
  if (!ctx_load_pieces(&access, ctx_watch.values)) {
    struct ctx_access copy = access; /* So that the common case keeps it in registers. */
    ctx_load_long(&copy);
  }
}

CTX_INLINE void ctx_slow_store(struct ctx_access access) {
  if (!ctx_store_pieces(&access, ctx_watch.values)) {
    struct ctx_access copy = access;
    if (!ctx_watch.values)
      copy.old_size = 0;
    ctx_ranges->store(&copy);
  }
}

CTX_INLINE uint64_t ctx_bytes_on(const struct ctx_access *access) {
  return access->size - (access->off ? __builtin_popcountll(access->off) : 0);
}

CTX_INLINE struct ctx_access ctx_loading(uintptr_t address, uint64_t size, uint32_t handle,
                                         uint32_t lane, const void *value) {
  return (struct ctx_access){
      .address = address, .size = size, .handle = handle, .lane = lane, .value = value};
}

/* For a store that is yet to happen. */
CTX_INLINE struct ctx_access ctx_storing(uintptr_t address, uint64_t size, uint32_t handle,
                                         uint32_t lane, const void *value) {
  struct ctx_access access = ctx_loading(address, size, handle, lane, value);
  access.old = (const char *)address;
  access.old_size = size;
  return access;
}

#endif
