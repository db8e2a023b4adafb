/* hooks.c: the hooks of loads and stores. Each tries fast.h, then pieces.h, then range.h. */
#include "core/accesses/hooks.h"

#include "core/accesses/fast.h"
#include "core/accesses/routed.h"
#include "core/accesses/slow.h"
#include "core/base/watch.h"
#include "core/clients/numbers.h"
#include "core/shadow/unread.h"

#include <string.h>

CTX_NOINLINE void ctx_load_long(const struct ctx_access *access) {
  if (ctx_watch.values) {
    ctx_ranges->load(access);
    return;
  }
  ctx_chunk_for(access->address); /* So that the next load here takes the fast path. */
  if (!access->off)
    ctx_unread_clear(access->address, access->size);
  else
    for (uint64_t i = 0; i < access->size; i++)
      if (!(access->off >> i & 1))
        ctx_unread_clear(access->address + i, 1);
}

/* An access that has no hook of its own. The copies let the common case keep it in registers. */
CTX_INLINE void count_and_judge(struct ctx_access access, enum ctx_side side) {
  if (CTX_UNLIKELY(ctx_watch.is_routed)) {
    struct ctx_access copy = access;
    ctx_route(&copy, side);
  }
  if (!ctx_bytes_on(&access) || !ctx_watch.history)
    return;
  if (CTX_UNLIKELY(ctx_watch.is_tagged)) {
    struct ctx_access copy = access;
    (side == CTX_LOADS ? ctx_tagged_load : ctx_tagged_store)(&copy, false);
    return;
  }
  if (side == CTX_STORES || ctx_watch.values)
    ctx_count_by_key(ctx_bytes_key(access.handle, side), ctx_bytes_on(&access));
  ctx_slow_access(access, side);
}

void ctx_access_load(struct ctx_access access) { count_and_judge(access, CTX_LOADS); }
void ctx_access_store(struct ctx_access access) {
  ctx_numbers_forget(access.address, access.size);
  count_and_judge(access, CTX_STORES);
}

/* ---- The accesses that have hooks of their own --------------------------------------------- */

#define DEFINE_SLOW(kind, type, size, lane)                                                        \
  CTX_NOINLINE static void ctx_tagged_read_##kind(uintptr_t address, type bits, uint32_t handle) { \
    if (!ctx_fast_read((struct ctx_fast){.chunks = ctx_chunks}, address, size))                    \
      ctx_slow_load(ctx_loading(address, size, handle, lane, &bits));                              \
  }                                                                                                \
  CTX_NOINLINE static void slow_load_##kind(uintptr_t address, type bits, uint32_t handle) {       \
    if (ctx_watch.history)                                                                         \
      ctx_slow_load(ctx_loading(address, size, handle, lane, &bits));                              \
  }                                                                                                \
  CTX_NOINLINE static void slow_store_##kind(uintptr_t address, type bits, uint32_t handle) {      \
    if (ctx_watch.history)                                                                         \
      ctx_slow_store(ctx_storing(address, size, handle, lane, &bits));                             \
  }

/* While accesses are routed, the fast path finds no chunk. A build with no values has no client. */
#define DEFINE_HOOK(name, values, side, form, kind, type, unit, lane)                              \
  CTX_NOINLINE static void missed_##name##_##kind(uintptr_t address, type bits, uint32_t handle) { \
    if ((values) && ctx_watch.is_routed)                                                           \
      __ctxsan_routed_##side##_##kind(address, bits, handle);                                      \
    else if (!(values) && ctx_watch.is_only_tagged)                                                \
      ctx_tagged_##name##_##kind(address, bits, handle);                                           \
    else                                                                                           \
      slow_##side##_##kind(address, bits, handle);                                                 \
  }                                                                                                \
  CTX_NOINLINE __attribute__((aligned(64))) void __ctxsan_##name##_##kind(                         \
      uintptr_t address, type bits, uint32_t handle) {                                             \
    struct ctx_fast fast = {ctx_watch.chunks, &ctx_watch.tolerance, values, false, NULL};          \
    if (ctx_fast_##side##form(fast, address, bits, handle, unit, lane))                            \
      return;                                                                                      \
    if ((values) && ctx_watch.is_only_tagged)                                                      \
      ctx_tagged_##name##_##kind(address, bits, handle);                                           \
    else                                                                                           \
      missed_##name##_##kind(address, bits, handle);                                               \
  }

#define DEFINE_HISTORY(side, form, kind, type, unit, lane)                                         \
  void ctx_history_##side##_##kind(uintptr_t address, type bits, uint32_t handle) {                \
    struct ctx_fast fast = {ctx_chunks, &ctx_watch.tolerance, true, false, NULL};                  \
    if (ctx_watch.is_tagged)                                                                       \
      ctx_tagged_##side##_##kind(address, bits, handle);                                           \
    else if (!ctx_fast_##side##form(fast, address, bits, handle, unit, lane))                      \
      slow_##side##_##kind(address, bits, handle);                                                 \
  }

#define DEFINE_HOOKS(form, kind, type, size, unit, lane)                                           \
  DEFINE_SLOW(kind, type, size, lane)                                                              \
  DEFINE_HISTORY(load, form, kind, type, unit, lane)                                               \
  DEFINE_HISTORY(store, form, kind, type, unit, lane)                                              \
  DEFINE_HOOK(load, true, load, form, kind, type, unit, lane)                                      \
  DEFINE_HOOK(store, true, store, form, kind, type, unit, lane)                                    \
  DEFINE_HOOK(read, false, load, form, kind, type, unit, lane)                                     \
  DEFINE_HOOK(write, false, store, form, kind, type, unit, lane)

#define DEFINE_SCALAR(kind, size, lane) DEFINE_HOOKS(, kind, uint64_t, size, size, lane)
#define DEFINE_VECTOR(kind, unit, lane) DEFINE_HOOKS(_vector, kind, ctxsan_bits128, 16, unit, lane)
CTXSAN_EACH_SCALAR(DEFINE_SCALAR)
CTXSAN_EACH_VECTOR(DEFINE_VECTOR)

#define DEFINE_RETRY(name, kind)                                                                   \
  CTX_DECLARE_RETRY(name, kind) {                                                                  \
    if (ctx_watch.is_only_tagged)                                                                  \
      ctx_tagged_##name##_##kind(address, bits, handle);                                           \
    else                                                                                           \
      __ctxsan_##name##_##kind(address, bits, handle);                                             \
  }
#define DEFINE_RETRIES(kind, ...) CTX_EACH_NAME(DEFINE_RETRY, kind)
CTXSAN_EACH_SCALAR(DEFINE_RETRIES)

/* ---- The rest ------------------------------------------------------------------------------ */

CTX_NOINLINE void __ctxsan_load_range(uintptr_t address, uint64_t size, uint32_t handle,
                                      uint32_t lane) {
  count_and_judge(ctx_loading(address, size, handle, lane, (const void *)address), CTX_LOADS);
}

CTX_NOINLINE void __ctxsan_store_range(uintptr_t address, uint64_t size, uint32_t handle,
                                       uint32_t lane, const void *value) {
  count_and_judge(ctx_storing(address, size, handle, lane, value), CTX_STORES);
}

void __ctxsan_copy(uintptr_t to, uintptr_t from, uint64_t size, uint32_t handle) {
  __ctxsan_load_range(from, size, handle, CTXSAN_LANE_BYTES);
  __ctxsan_store_range(to, size, handle, CTXSAN_LANE_BYTES, (const void *)from);
}

void __ctxsan_fill(uintptr_t to, uint64_t byte, uint64_t size, uint32_t handle) {
  struct ctx_access access = ctx_storing(to, size, handle, CTXSAN_LANE_BYTES, &byte);
  access.is_fill = true;
  count_and_judge(access, CTX_STORES);
}

/* The lanes that are off may not be readable, so the others are copied out. */
void __ctxsan_masked(uintptr_t address, uint64_t mask, uint32_t handle, uint32_t lane,
                     const void *value, uint32_t lane_size) {
  unsigned lanes = ctx_max(CTX_MASKED_BYTES / lane_size, 1);
  for (uint64_t at = 0; mask; mask >>= lanes, at += CTX_MASKED_BYTES) {
    char memory[CTX_MASKED_BYTES] = {0};
    struct ctx_access access = ctx_loading(address + at, 0, handle, lane, memory);
    uint64_t on = 0;
    for (uint64_t i = 0; i < lanes; i++)
      if (mask >> i & 1) {
        memcpy(memory + i * lane_size, (const char *)access.address + i * lane_size, lane_size);
        on |= ctx_low_bits(lane_size) << i * lane_size;
        access.size = (i + 1) * lane_size;
      }
    if (!on)
      continue;
    access.off = ~on & ctx_low_bits(access.size);
    if (value) {
      access.value = (const char *)value + at;
      access.old = memory;
      access.old_size = access.size;
      ctx_access_store(access);
    } else {
      ctx_access_load(access);
    }
  }
}
