#include "core/routed.h"

#include "core/clients.h"
#include "core/hooks.h"
#include "core/owners.h"
#include "core/watch.h"

#define DEFINE_DELIVERY(side)                                                                      \
  CTX_NOINLINE static void deliver_##side##_with_object(const struct ctxsan_access *access) {      \
    ctxsan_object object = ctx_object_of(access->address, access->size);                           \
    CTX_DELIVER_WITH(on_##side, access, object);                                                   \
  }                                                                                                \
  CTX_INLINE void deliver_##side(const struct ctxsan_access *access) {                             \
    if (CTX_UNLIKELY(ctx_watch.objects))                                                           \
      deliver_##side##_with_object(access);                                                        \
    else                                                                                           \
      CTX_DELIVER(on_##side, access);                                                              \
  }
DEFINE_DELIVERY(load)
DEFINE_DELIVERY(store)

#define DEFINE_ROUTE(side, kind, type, size, lane, old)                                            \
  void __ctxsan_routed_##side##_##kind(uintptr_t address, type bits, uint32_t handle) {            \
    struct ctxsan_access access = {address, size, handle, lane, 0, &bits, old};                    \
    if (CTX_LIKELY(CTX_WANTS(on_##side)))                                                          \
      deliver_##side(&access);                                                                     \
    if (ctx_watch.history)                                                                         \
      ctx_history_##side##_##kind(access.address, bits, access.context);                           \
  }
#define DEFINE_ROUTES(kind, type, size, lane)                                                      \
  DEFINE_ROUTE(load, kind, type, size, lane, NULL)                                                 \
  DEFINE_ROUTE(store, kind, type, size, lane, (const void *)address)
#define DEFINE_SCALAR(kind, size, lane) DEFINE_ROUTES(kind, uint64_t, size, lane)
#define DEFINE_VECTOR(kind, unit, lane) DEFINE_ROUTES(kind, ctxsan_bits128, 16, lane)
CTXSAN_EACH_SCALAR(DEFINE_SCALAR)
CTXSAN_EACH_VECTOR(DEFINE_VECTOR)

static void route(const struct ctx_access *access, bool is_store) {
  for (uint64_t begin = 0, end; begin < access->size; begin = end) {
    uint64_t off = access->off >> begin;
    if (off & 1) {
      end = begin + 1;
      continue;
    }
    end = off ? begin + __builtin_ctzll(off) : access->size;
    struct ctxsan_access run = {
        .address = access->address + begin,
        .size = end - begin,
        .context = access->handle,
        .lane = access->lane == CTXSAN_LANE_POINTER ? CTXSAN_LANE_INTEGER : access->lane,
        .flags = access->origin | (access->is_fill ? CTXSAN_ACCESS_FILL : 0),
        .value = access->value + begin,
        .old = is_store && access->old && access->old_size >= end ? access->old + begin : NULL};
    if (is_store)
      deliver_store(&run);
    else
      deliver_load(&run);
  }
}

void ctx_route_load(const struct ctx_access *access) {
  if (CTX_WANTS(on_load))
    route(access, false);
}

void ctx_route_store(const struct ctx_access *access) {
  if (CTX_WANTS(on_store))
    route(access, true);
}

void __ctxsan_called(uint32_t handle) {
  if (CTX_WANTS(on_call))
    CTX_DELIVER(on_call, handle);
}

void __ctxsan_returning(uint32_t handle) {
  if (CTX_WANTS(on_return))
    CTX_DELIVER(on_return, handle);
}
