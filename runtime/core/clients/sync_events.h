/* sync_events.h: tells clients how threads order themselves. */
#ifndef CTX_CORE_CLIENTS_SYNC_EVENTS_H
#define CTX_CORE_CLIENTS_SYNC_EVENTS_H

#include "core/clients/clients.h"

/* Gives the event the context of the call in progress, if it has none. Keeps errno. */
void ctx_sync_deliver(struct ctxsan_sync sync);

/* CTX_SYNC(ACQUIRE, MUTEX, mutex, .flags = ...) */
#define CTX_SYNC(operation_, kind_, object_, ...)                                                  \
  (CTX_UNLIKELY(CTX_WANTS(on_sync))                                                                \
       ? ctx_sync_deliver((struct ctxsan_sync){.operation = CTXSAN_SYNC_##operation_,              \
                                               .kind = CTXSAN_SYNC_##kind_,                        \
                                               .object = (uintptr_t)(object_),                     \
                                               __VA_ARGS__})                                       \
       : (void)0)

/* Whether some client wants the events, now or once the program is watched again. */
CTX_INLINE bool ctx_sync_matters(void) {
  return CTX_UNLIKELY(ctx_clients.wanted >> CTX_EVENT_on_sync & 1);
}

/* CTXSAN_SYNC_LIBRARY, unless the program's call in progress is to this function of libc. */
uint8_t ctx_sync_origin(const char *symbol);

/* Either side of an atomic operation or a fence; `did` is made of enum ctxsan_atomic. */
void ctx_sync_atomic_load(uintptr_t address, uint32_t size, uint32_t handle, uint32_t did);
void ctx_sync_atomic_store(uintptr_t address, uint32_t size, uint32_t handle, uint32_t did);

/* Data is about to be sent through a descriptor, or has been received. */
void ctx_sync_channel(enum ctxsan_sync_operation operation, int descriptor, uint32_t handle);

/* The loader's lock, under which constructors and destructors run. The first two go around a call
 * that takes it, and the third is for a module whose constructors are about to run. */
void ctx_sync_loader_enter(uint32_t handle);
void ctx_sync_loader_leave(uint32_t handle);
void ctx_sync_loader_acquire(uint32_t handle);

#endif
