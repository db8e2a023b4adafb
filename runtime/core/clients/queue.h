/* queue.h: the short way of an event, while a client has lent the thread room for it. */
#ifndef CTX_CORE_CLIENTS_QUEUE_H
#define CTX_CORE_CLIENTS_QUEUE_H

#include "core/clients/direct.h"

/* llvm-pass/hooks/Queue.cpp does the same in line. */
CTX_INLINE bool ctx_enqueue(enum ctxsan_step_kind kind, ctxsan_context context, uint64_t detail,
                            uint64_t address) {
  uintptr_t next = __ctxsan_tls.next_step;
  if (next >= __ctxsan_tls.steps_end)
    return false;
  volatile struct ctxsan_step *step = (struct ctxsan_step *)next;
  step->address = address;
  step->key = detail << 32 | (uint64_t)kind << CTXSAN_CONTEXT_BITS | context;
  /* One instruction, so that no signal splits it. No other thread looks, so it needs no lock. */
#if defined(__x86_64__)
  __asm__ volatile("addq %1, %0" : "+m"(__ctxsan_tls.next_step) : "i"(sizeof *step) : "cc");
#else
  __atomic_fetch_add(&__ctxsan_tls.next_step, sizeof *step, __ATOMIC_RELAXED);
#endif
  return true;
}

#define CTX_QUEUED_ROUTE(side, step, kind, type, size)                                             \
  static void route_##side##_##kind(uintptr_t address, type bits, uint32_t handle) {               \
    if (CTX_UNLIKELY(!ctx_enqueue(step, handle, size, address)))                                   \
      ctx_general_hooks.side##_##kind(address, bits, handle);                                      \
  }
#define CTX_QUEUED_ROUTES(kind, type, size)                                                        \
  CTX_QUEUED_ROUTE(load, CTXSAN_STEP_LOAD, kind, type, size)                                       \
  CTX_QUEUED_ROUTE(store, CTXSAN_STEP_STORE, kind, type, size)
#define CTX_QUEUED_SCALAR(kind, size, lane) CTX_QUEUED_ROUTES(kind, uint64_t, size)
#define CTX_QUEUED_VECTOR(kind, unit, lane) CTX_QUEUED_ROUTES(kind, ctxsan_bits128, 16)

/* As CTX_DIRECT, for a built-in client that opens the queue: every hook then tries it first. */
#define CTX_QUEUED(client)                                                                         \
  CTXSAN_EACH_SCALAR(CTX_QUEUED_SCALAR)                                                            \
  CTXSAN_EACH_VECTOR(CTX_QUEUED_VECTOR)                                                            \
  CTX_OFFER_ROUTES(client)

#endif
