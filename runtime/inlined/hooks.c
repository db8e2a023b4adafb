/* hooks.c: the fast paths as the pass inlines them. This is compiled to bitcode that the plugin
 * carries, and is no part of the runtime's libraries. */
#include "core/accesses/fast.h"

extern CTX_HIDDEN struct ctxsan_module __ctxsan_module;

#define DEFINE(name, values, side, kind, size, lane)                                               \
  CTX_DECLARE_RETRY(name, kind);                                                                   \
  void __ctxsan_inline_##name##_##kind(uintptr_t address, uint64_t bits, uint32_t handle) {        \
    struct ctx_fast fast = {__ctxsan_module.chunks, &__ctxsan_module.tolerance, values, true, 0};  \
    if (CTX_UNLIKELY(!ctx_fast_##side(fast, address, bits, handle, size, lane)))                   \
      __ctxsan_retry_##name##_##kind(address, bits, handle);                                       \
  }

#define DEFINE_ALL(kind, size, lane)                                                               \
  DEFINE(load, true, load, kind, size, lane)                                                       \
  DEFINE(store, true, store, kind, size, lane)                                                     \
  DEFINE(read, false, load, kind, size, lane)                                                      \
  DEFINE(write, false, store, kind, size, lane)

CTXSAN_EACH_SCALAR(DEFINE_ALL)
