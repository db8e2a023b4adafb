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

/* ---- Order that uninstrumented code makes before it calls back ------------------------------- */

/* Tells this event if the call at its context calls back. The second says whether that is still to
 * come. */
void ctx_sync_expect_callback(struct ctxsan_sync sync);
bool ctx_sync_expects_callback(uint32_t handle);

/* The call drops a reference, and if that is the last, it calls the program's destructor. */
void ctx_sync_drop_reference(uintptr_t count, uint32_t handle);
/* A library will do so as this thread ends. */
void ctx_sync_drop_reference_at_exit(uintptr_t count);

/* The function is about to become the handler of a signal or of exit. */
void ctx_sync_install_handler(const void *function);

/* Uninstrumented code has called the function, within the call at `handle`, or else 0. */
void ctx_sync_called_back(const struct ctxsan_function *function, uint32_t handle);
/* A signal's handler has begun, and may be uninstrumented. */
void ctx_sync_signalled(void);

/* The loader's lock, under which constructors and destructors run. The first two go around a call
 * that takes it, and the third is for a module whose constructors are about to run. */
void ctx_sync_loader_enter(uint32_t handle);
void ctx_sync_loader_leave(uint32_t handle);
void ctx_sync_loader_acquire(uint32_t handle);

#endif
