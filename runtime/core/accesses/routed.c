#include "core/accesses/routed.h"

#include "core/accesses/hooks.h"
#include "core/base/watch.h"
#include "core/clients/direct.h"
#include "core/owners/owners.h"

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

#define DEFINE_ROUTE(side, kind, type, size, lane)                                                 \
  void __ctxsan_routed_##side##_##kind(uintptr_t address, type bits, uint32_t handle) {            \
    ctx_routes.side##_##kind(address, bits, handle);                                               \
  }                                                                                                \
  static void route_##side##_##kind(uintptr_t address, type bits, uint32_t handle) {               \
    struct ctxsan_access access = {                                                                \
        address, size, handle, lane, 0, &bits, CTX_OLD_##side(address)};                           \
    if (CTX_LIKELY(CTX_WANTS(on_##side)))                                                          \
      deliver_##side(&access);                                                                     \
    if (ctx_watch.history)                                                                         \
      ctx_history_##side##_##kind(access.address, bits, access.context);                           \
  }
#define DEFINE_ROUTES(kind, type, size, lane)                                                      \
  DEFINE_ROUTE(load, kind, type, size, lane)                                                       \
  DEFINE_ROUTE(store, kind, type, size, lane)
#define DEFINE_SCALAR(kind, size, lane) DEFINE_ROUTES(kind, uint64_t, size, lane)
#define DEFINE_VECTOR(kind, unit, lane) DEFINE_ROUTES(kind, ctxsan_bits128, 16, lane)
CTXSAN_EACH_SCALAR(DEFINE_SCALAR)
CTXSAN_EACH_VECTOR(DEFINE_VECTOR)

#define ALL_ROUTES {CTXSAN_EACH_SCALAR(CTX_ROUTE_NAMES) CTXSAN_EACH_VECTOR(CTX_ROUTE_NAMES)}
const struct ctx_routes ctx_general_routes = ALL_ROUTES;
struct ctx_routes ctx_routes = ALL_ROUTES;

void ctx_routes_choose(bool is_only_for_clients) {
  extern CTX_HIDDEN const struct ctx_direct_routes __start_ctx_direct[], __stop_ctx_direct[];
  const struct ctxsan_client *only = NULL;
  unsigned count = 0;
  for (unsigned i = 0; i < ctx_analysis_count; i++) {
    const struct ctxsan_client *client = ctx_analyses[i].client;
    if (ctx_clients.running >> i & 1 && (client->on_load || client->on_store) && !count++)
      only = client;
  }
  const struct ctx_routes *chosen = &ctx_general_routes;
  for (const struct ctx_direct_routes *at = __start_ctx_direct; at < __stop_ctx_direct; at++)
    if (is_only_for_clients && count == 1 && at->client == only)
      chosen = &at->routes;
  /* One at a time, since other threads are calling them. */
#define TAKE(kind, ...)                                                                            \
  CTX_STORE(ctx_routes.load_##kind, chosen->load_##kind);                                          \
  CTX_STORE(ctx_routes.store_##kind, chosen->store_##kind);
  CTXSAN_EACH_SCALAR(TAKE)
  CTXSAN_EACH_VECTOR(TAKE)
}

void ctx_route(const struct ctx_access *access, enum ctx_side side) {
  bool is_store = side == CTX_STORES;
  if (!(is_store ? CTX_WANTS(on_store) : CTX_WANTS(on_load)))
    return;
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
