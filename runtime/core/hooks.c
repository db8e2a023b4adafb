#include "core/hooks.h"

#include "core/fast.h"
#include "core/unread.h"
#include "core/watch.h"

#include <string.h>

static void load(const struct ctx_access *access) {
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

static void store(struct ctx_access *access) {
  if (!ctx_watch.values)
    access->old_size = 0;
  ctx_ranges->store(access);
}

static uint64_t bytes_on(const struct ctx_access *access) {
  return access->size - (access->off ? __builtin_popcountll(access->off) : 0);
}

void ctx_access_load(struct ctx_access access) {
  if (!bytes_on(&access))
    return;
  if (ctx_watch.values)
    ctx_count(access.handle, 0, CTX_LOADED, bytes_on(&access));
  load(&access);
}

void ctx_access_store(struct ctx_access access) {
  if (!bytes_on(&access))
    return;
  ctx_count(access.handle, 0, CTX_STORED, bytes_on(&access));
  store(&access);
}

CTX_INLINE struct ctx_access loading(uintptr_t address, uint64_t size, uint32_t handle,
                                     uint32_t lane, const void *value) {
  return (struct ctx_access){
      .address = address, .size = size, .handle = handle, .lane = lane, .value = value};
}

/* For a store that is yet to happen. */
CTX_INLINE struct ctx_access storing(uintptr_t address, uint64_t size, uint32_t handle,
                                     uint32_t lane, const void *value) {
  struct ctx_access access = loading(address, size, handle, lane, value);
  access.old = (const char *)address;
  access.old_size = size;
  return access;
}

/* ---- The accesses that have hooks of their own --------------------------------------------- */

#define DEFINE_SLOW(kind, type, size, lane)                                                        \
  CTX_NOINLINE CTXSAN_HOOK static void slow_load_##kind(uintptr_t address, type value,             \
                                                        uint32_t handle) {                         \
    struct ctx_access access = loading(address, size, handle, lane, &value);                       \
    load(&access);                                                                                 \
  }                                                                                                \
  CTX_NOINLINE CTXSAN_HOOK static void slow_store_##kind(uintptr_t address, type value,            \
                                                         uint32_t handle) {                        \
    struct ctx_access access = storing(address, size, handle, lane, &value);                       \
    store(&access);                                                                                \
  }

#define DEFINE_HOOK(name, values, side, form, kind, type, unit, lane)                              \
  CTXSAN_HOOK static void name##_##side##_##kind(uintptr_t address, type value, uint32_t handle) { \
    struct ctx_fast fast = {ctx_chunks, &ctx_watch.tolerance, values};                             \
    if (!ctx_fast_##side##form(fast, address, value, handle, unit, lane))                          \
      slow_##side##_##kind(address, value, handle);                                                \
  }

#define DEFINE_HOOKS(form, kind, type, size, unit, lane)                                           \
  DEFINE_SLOW(kind, type, size, lane)                                                              \
  DEFINE_HOOK(value, true, load, form, kind, type, unit, lane)                                     \
  DEFINE_HOOK(value, true, store, form, kind, type, unit, lane)                                    \
  DEFINE_HOOK(store, false, load, form, kind, type, unit, lane)                                    \
  DEFINE_HOOK(store, false, store, form, kind, type, unit, lane)

#define DEFINE_SCALAR(kind, size, lane) DEFINE_HOOKS(, kind, uint64_t, size, size, lane)
#define DEFINE_VECTOR(kind, unit, lane) DEFINE_HOOKS(_vector, kind, ctxsan_bits128, 16, unit, lane)
CTX_EACH_SCALAR(DEFINE_SCALAR)
CTX_EACH_VECTOR(DEFINE_VECTOR)

/* ---- The rest ------------------------------------------------------------------------------ */

CTXSAN_HOOK static void load_range(uintptr_t address, uint64_t size, uint32_t handle,
                                   uint32_t lane) {
  ctx_access_load(loading(address, size, handle, lane, (const void *)address));
}

CTXSAN_HOOK static void store_range(uintptr_t address, uint64_t size, uint32_t handle,
                                    uint32_t lane, const void *value) {
  ctx_access_store(storing(address, size, handle, lane, value));
}

CTXSAN_HOOK static void copy(uintptr_t to, uintptr_t from, uint64_t size, uint32_t handle) {
  ctx_access_load(loading(from, size, handle, CTXSAN_LANE_BYTES, (const void *)from));
  ctx_access_store(storing(to, size, handle, CTXSAN_LANE_BYTES, (const void *)from));
}

CTXSAN_HOOK static void fill(uintptr_t to, uint64_t byte, uint64_t size, uint32_t handle) {
  struct ctx_access access = storing(to, size, handle, CTXSAN_LANE_BYTES, &byte);
  access.is_fill = true;
  ctx_access_store(access);
}

/* The lanes that are off may not be readable, so the others are copied out. */
CTXSAN_HOOK static void masked(uintptr_t address, uint64_t mask, uint32_t handle, uint32_t lane,
                               const void *value, uint32_t lane_size) {
  unsigned lanes = ctx_max(CTX_MASKED_BYTES / lane_size, 1);
  for (uint64_t at = 0; mask; mask >>= lanes, at += CTX_MASKED_BYTES) {
    char memory[CTX_MASKED_BYTES] = {0};
    struct ctx_access access = loading(address + at, 0, handle, lane, memory);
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

/* ---- Tables -------------------------------------------------------------------------------- */

#define SHARED_HOOKS                                                                               \
  .load_range = load_range, .store_range = store_range, .copy = copy, .fill = fill,                \
  .masked = masked, .before_atomic = ctx_before_atomic, .after_atomic = ctx_after_atomic,          \
  .variable = ctx_variable, .escaping_variable = ctx_escaping_variable, .variadic = ctx_variadic,  \
  .escape = ctx_escape, .before_call = ctx_before_call, .after_call = ctx_after_call

#define LIST(name, form, kind)                                                                     \
  .load##form[CTXSAN_##kind] = name##_load_##kind,                                                 \
  .store##form[CTXSAN_##kind] = name##_store_##kind,
#define VALUE_SCALAR(kind, ...) LIST(value, , kind)
#define VALUE_VECTOR(kind, ...) LIST(value, _vector, kind)
#define STORE_SCALAR(kind, ...) LIST(store, , kind)
#define STORE_VECTOR(kind, ...) LIST(store, _vector, kind)

const struct ctxsan_hook_table ctx_value_hooks = {CTX_EACH_SCALAR(VALUE_SCALAR)
                                                      CTX_EACH_VECTOR(VALUE_VECTOR) SHARED_HOOKS};
const struct ctxsan_hook_table ctx_store_hooks = {CTX_EACH_SCALAR(STORE_SCALAR)
                                                      CTX_EACH_VECTOR(STORE_VECTOR) SHARED_HOOKS};

/* It touches no register, so it can stand for any hook that returns nothing. */
CTXSAN_HOOK static void idle(void) {}
#define IDLE(name) .name = (void *)idle
#define IDLE_SCALAR(kind, ...) IDLE(load[CTXSAN_##kind]), IDLE(store[CTXSAN_##kind]),
#define IDLE_VECTOR(kind, ...) IDLE(load_vector[CTXSAN_##kind]), IDLE(store_vector[CTXSAN_##kind]),

const struct ctxsan_hook_table ctx_idle_hooks = {CTX_EACH_SCALAR(IDLE_SCALAR)
                                                     CTX_EACH_VECTOR(IDLE_VECTOR) IDLE(load_range),
                                                 IDLE(store_range),
                                                 IDLE(copy),
                                                 IDLE(fill),
                                                 IDLE(masked),
                                                 IDLE(before_atomic),
                                                 IDLE(after_atomic),
                                                 IDLE(variable),
                                                 IDLE(escaping_variable),
                                                 IDLE(variadic),
                                                 IDLE(escape),
                                                 .before_call = ctx_before_call,
                                                 .after_call = ctx_after_call};
