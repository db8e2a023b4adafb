/* direct.h: a short cut from the hooks to a built-in client that is alone in wanting accesses.
 *
 * It is the gate of clients.h with the client's callback inlined, once for each kind of access, so
 * that sizes and lanes are constants. The client sees no difference. */
#ifndef CTX_CORE_CLIENTS_DIRECT_H
#define CTX_CORE_CLIENTS_DIRECT_H

#include "core/clients/clients.h"
#include "core/owners/owners.h"

#ifdef CTX_INLINE_OBJECTS /* For a client with CTXSAN_NEEDS_OBJECTS. */
#define ctxsan_object_at ctx_instance_at
#endif

/* For CTXSAN_EACH_SCALAR or CTXSAN_EACH_VECTOR. */
#define CTX_ROUTE_NAMES(kind, ...) route_load_##kind, route_store_##kind,

/* The hooks that serve any number of clients. */
extern CTX_HIDDEN const struct ctxsan_access_hooks ctx_general_hooks;

struct ctx_direct_routes {
  const struct ctxsan_client *client;
  struct ctxsan_access_hooks routes;
};

#define CTX_OLD_load(address) NULL
#define CTX_OLD_store(address) (const void *)(address)

/* An open gate means that the thread has its seat, and that the client is still alone. */
#define CTX_DIRECT_ROUTE(side, kind, type, size, lane)                                             \
  __attribute__((flatten)) static void route_##side##_##kind(uintptr_t address, type bits,         \
                                                             uint32_t handle) {                    \
    uintptr_t found = ctx_audience.gate;                                                           \
    if (CTX_UNLIKELY(found != ctx_clients.generation))                                             \
      return ctx_general_hooks.side##_##kind(address, bits, handle);                               \
    struct ctx_seat *seat = ctx_audience.first[CTX_EVENT_on_##side];                               \
    if (!direct_##side || CTX_UNLIKELY(!seat))                                                     \
      return;                                                                                      \
    CTX_HOLDING_GATE(found, __builtin_assume(!seat->self.object); direct_##side(                   \
                         &seat->self, &(struct ctxsan_access){address, size, handle, lane, 0,      \
                                                              &bits, CTX_OLD_##side(address)}));   \
  }
#define CTX_DIRECT_SCALAR(kind, size, lane)                                                        \
  CTX_DIRECT_ROUTE(load, kind, uint64_t, size, lane)                                               \
  CTX_DIRECT_ROUTE(store, kind, uint64_t, size, lane)
#define CTX_DIRECT_VECTOR(kind, unit, lane)                                                        \
  CTX_DIRECT_ROUTE(load, kind, ctxsan_bits128, 16, lane)                                           \
  CTX_DIRECT_ROUTE(store, kind, ctxsan_bits128, 16, lane)

typedef void ctx_on_access(struct ctxsan_self *self, const struct ctxsan_access *access);

/* Lists this file's routes, for ctx_dispatch_choose to find. */
#define CTX_OFFER_ROUTES(client)                                                                   \
  static const struct ctx_direct_routes direct_routes                                              \
      __attribute__((used, retain, section("ctx_direct"))) = {                                     \
          &(client), {CTXSAN_EACH_SCALAR(CTX_ROUTE_NAMES) CTXSAN_EACH_VECTOR(CTX_ROUTE_NAMES)}}

/* The callbacks are the client's own, and either may be null. */
#define CTX_DIRECT(client, on_load, on_store)                                                      \
  static ctx_on_access *const direct_load = on_load, *const direct_store = on_store;               \
  CTXSAN_EACH_SCALAR(CTX_DIRECT_SCALAR)                                                            \
  CTXSAN_EACH_VECTOR(CTX_DIRECT_VECTOR)                                                            \
  CTX_OFFER_ROUTES(client)

#endif
