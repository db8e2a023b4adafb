/* dispatch.c: a scalar or a 16-byte vector has a hook of its own, which instrumented code calls
 * through its module's table. ctx_dispatch_choose fills that with the shortest way that serves all
 * the analyses, so no hook asks which of them run. Every other access goes through `dispatch`. */
#include "core/accesses/dispatch.h"

#include "core/base/watch.h"
#include "core/clients/clients.h"
#include "core/clients/numbers.h"
#include "core/objects/blocks.h"
#include "core/owners/owners.h"
#include "core/shadow/analysis.h"

#include <string.h>

const struct ctx_shadow_analysis *ctx_shadow_analysis;
static const struct ctx_shadow_mode *shadow;

/* ---- Choosing ------------------------------------------------------------------------------ */

const struct ctxsan_access_hooks *ctx_dispatch_choose(bool uses_shadow) {
  CTX_STORE(shadow, ctx_shadow_analysis->choose());
  const struct ctxsan_access_hooks *own = NULL;
  unsigned clients = 0;
  for (unsigned i = 0; i < ctx_analysis_count; i++) {
    const struct ctxsan_client *client = ctx_analyses[i].client;
    if (ctx_clients.running >> i & 1 && (client->on_load || client->on_store)) {
      own = client->hooks;
      clients++;
    }
  }
  if (uses_shadow && !clients)
    return &shadow->hooks;
  if (!uses_shadow && clients == 1 && own && !ctx_watch.objects)
    return own;
  return &__ctxsan_general_hooks;
}

/* ---- To the clients ------------------------------------------------------------------------ */

CTX_INLINE bool is_wanted(enum ctx_side side) {
  return side == CTX_LOADS ? CTX_WANTS(on_load) : CTX_WANTS(on_store);
}

CTX_NOINLINE static void deliver_with_object(const struct ctxsan_access *access,
                                             enum ctx_side side) {
  ctxsan_object object = ctx_object_of(access->address, access->size);
  if (side == CTX_LOADS)
    CTX_DELIVER_WITH(on_load, access, object);
  else
    CTX_DELIVER_WITH(on_store, access, object);
}

CTX_INLINE void deliver(const struct ctxsan_access *access, enum ctx_side side) {
  if (CTX_UNLIKELY(ctx_watch.objects))
    deliver_with_object(access, side);
  else if (side == CTX_LOADS)
    CTX_DELIVER(on_load, access);
  else
    CTX_DELIVER(on_store, access);
}

/* Each run of bytes that are on is one access to a client. */
CTX_NOINLINE static void deliver_runs(const struct ctx_access *access, enum ctx_side side) {
  for (uint64_t begin = 0, end; begin < access->size; begin = end) {
    uint64_t off = access->off >> begin;
    if (off & 1) {
      end = begin + 1;
      continue;
    }
    end = off ? begin + __builtin_ctzll(off) : access->size;
    bool has_old = side == CTX_STORES && access->old && access->old_size >= end;
    struct ctxsan_access run = {
        .address = access->address + begin,
        .size = end - begin,
        .context = access->handle,
        .lane = access->lane == CTXSAN_LANE_POINTER ? CTXSAN_LANE_INTEGER : access->lane,
        .flags = access->origin | (access->is_fill ? CTXSAN_ACCESS_FILL : 0),
        .value = access->value + begin,
        .old = has_old ? access->old + begin : NULL};
    deliver(&run, side);
  }
}

/* ---- To all: the accesses that have hooks of their own ------------------------------------- */

#define DEFINE_HOOK(name, side, type, size, lane)                                                  \
  static void general_##name(uintptr_t address, type bits, uint32_t handle) {                      \
    const void *old = (side) == CTX_STORES ? (const void *)address : NULL;                         \
    struct ctxsan_access access = {address, size, handle, lane, 0, &bits, old};                    \
    if (CTX_LIKELY(is_wanted(side)))                                                               \
      deliver(&access, side);                                                                      \
    if (ctx_watch.history)                                                                         \
      shadow->hooks.name(access.address, bits, access.context);                                    \
  }
#define DEFINE_HOOKS(kind, ...)                                                                    \
  DEFINE_HOOK(load_##kind, CTX_LOADS, __VA_ARGS__)                                                 \
  DEFINE_HOOK(store_##kind, CTX_STORES, __VA_ARGS__)
#define DEFINE_SCALAR(kind, size, lane) DEFINE_HOOKS(kind, uint64_t, size, lane)
#define DEFINE_VECTOR(kind, unit, lane) DEFINE_HOOKS(kind, ctxsan_bits128, 16, lane)
CTXSAN_EACH_SCALAR(DEFINE_SCALAR)
CTXSAN_EACH_VECTOR(DEFINE_VECTOR)

#define LIST(kind, ...) general_load_##kind, general_store_##kind,
const struct ctxsan_access_hooks __ctxsan_general_hooks = {CTXSAN_EACH_SCALAR(LIST)
                                                               CTXSAN_EACH_VECTOR(LIST)};

/* ---- To all: the rest ---------------------------------------------------------------------- */

CTX_INLINE void dispatch(const struct ctx_access *access, enum ctx_side side) {
  if (CTX_UNLIKELY(is_wanted(side)))
    deliver_runs(access, side);
  if (ctx_watch.history && access->size)
    (side == CTX_LOADS ? shadow->load : shadow->store)(access);
}

void ctx_access_load(struct ctx_access access) { dispatch(&access, CTX_LOADS); }

void ctx_access_store(struct ctx_access access) {
  ctx_numbers_forget(access.address, access.size);
  dispatch(&access, CTX_STORES);
}

void __ctxsan_load_range(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane) {
  struct ctx_access access = ctx_loading(address, size, handle, lane, (const void *)address);
  dispatch(&access, CTX_LOADS);
}

void __ctxsan_store_range(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane,
                          const void *value) {
  struct ctx_access access = ctx_storing(address, size, handle, lane, value);
  dispatch(&access, CTX_STORES);
}

void __ctxsan_copy(uintptr_t to, uintptr_t from, uint64_t size, uint32_t handle) {
  __ctxsan_load_range(from, size, handle, CTXSAN_LANE_BYTES);
  __ctxsan_store_range(to, size, handle, CTXSAN_LANE_BYTES, (const void *)from);
  if (to == ctx_newest_block && size && CTX_WANTS(on_block))
    ctx_tell_block((struct ctxsan_block){to, size, handle, CTXSAN_BLOCK_FILLED, .source = from});
}

void __ctxsan_fill(uintptr_t to, uint64_t byte, uint64_t size, uint32_t handle) {
  struct ctx_access access = ctx_storing(to, size, handle, CTXSAN_LANE_BYTES, &byte);
  access.is_fill = true;
  dispatch(&access, CTX_STORES);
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
