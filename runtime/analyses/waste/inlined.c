/* inlined.c: the fast paths as the pass inlines them. This is compiled to bitcode that the plugin
 * carries, and is no part of the runtime's libraries.
 *
 * They know no add-on and no client. While one needs the accesses, the module's table of chunks is
 * empty, so each falls through to the hook that it stands for. */
#include "analyses/waste/fast.h"

extern CTX_HIDDEN struct ctxsan_module __ctxsan_module;

#define DEFINE(name, values, side, kind, size, lane)                                               \
  void __ctxsan_inline_##name##_##kind(uintptr_t address, uint64_t bits, uint32_t handle) {        \
    struct ctx_fast fast = {__ctxsan_module.chunks, &__ctxsan_module.tolerance, values, true, 0};  \
    if (CTX_UNLIKELY(!ctx_fast_##side(fast, address, bits, handle, size, lane)))                   \
      __ctxsan_retry_##side##_##kind(address, bits, handle);                                       \
  }

#define DEFINE_ALL(kind, size, lane)                                                               \
  DEFINE(load, true, load, kind, size, lane)                                                       \
  DEFINE(store, true, store, kind, size, lane)                                                     \
  DEFINE(valueless_load, false, load, kind, size, lane)                                            \
  DEFINE(valueless_store, false, store, kind, size, lane)

CTXSAN_EACH_SCALAR(DEFINE_ALL)
