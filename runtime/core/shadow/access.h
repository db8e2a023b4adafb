/* access.h: an access of any size, as it passes from a hook or a model to those that judge it. */
#ifndef CTX_CORE_SHADOW_ACCESS_H
#define CTX_CORE_SHADOW_ACCESS_H

#include "core/base/common.h"

enum ctx_side { CTX_STORES, CTX_LOADS };

struct ctx_access {
  uintptr_t address;
  uint64_t size;
  uint32_t handle;
  uint32_t lane;
  const char *value; /* What is loaded or stored. */
  const char *old;   /* Of a store: what it replaces, or null if that is not known. */
  uint64_t old_size; /* How much of that is known. */
  bool is_fill;      /* `value` is one byte, repeated. */
  bool is_shared;    /* Of a store: another process may read it at once. */
  bool is_counted;   /* Its site's counter stands for its bytes. */
  uint8_t origin;    /* CTXSAN_ACCESS_ATOMIC or CTXSAN_ACCESS_LIBRARY, for clients. */
  uint64_t off;      /* Bit i: byte i is masked off. Only for up to CTX_MASKED_BYTES. */
};
enum { CTX_MASKED_BYTES = 16 };

CTX_INLINE uint64_t ctx_bytes_on(const struct ctx_access *access) {
  return access->size - (access->off ? __builtin_popcountll(access->off) : 0);
}

CTX_INLINE struct ctx_access ctx_loading(uintptr_t address, uint64_t size, uint32_t handle,
                                         uint32_t lane, const void *value) {
  return (struct ctx_access){
      .address = address, .size = size, .handle = handle, .lane = lane, .value = value};
}

/* Memory still holds the old bytes, unless the caller then says where they are. */
CTX_INLINE struct ctx_access ctx_storing(uintptr_t address, uint64_t size, uint32_t handle,
                                         uint32_t lane, const void *value) {
  struct ctx_access access = ctx_loading(address, size, handle, lane, value);
  access.old = (const char *)address;
  access.old_size = size;
  return access;
}

#endif
