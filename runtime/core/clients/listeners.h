/* listeners.h: each client on each thread, and the slow side of delivery (see clients.h). */
#ifndef CTX_CORE_CLIENTS_LISTENERS_H
#define CTX_CORE_CLIENTS_LISTENERS_H

#include "core/clients/clients.h"
#include "core/contexts/thread.h"

/* No address is odd, or has these top bits. */
#define CTX_FIRST_GENERATION UINT64_C(0xC7C5000000000003)
enum { CTX_GENERATION_STEP = 2 };

/* What a signal handler did while a callback ran. It is delivered afterwards. */
struct ctx_deferred {
  union {
    struct ctxsan_access access;
    struct ctxsan_sync sync;
  };
  enum ctx_event event;
  char value[16], old[16];
};

/* It belongs to a thread's record, and so outlives the thread. */
struct ctx_listeners {
  struct ctx_listener *of[CTX_MOST_ANALYSES];
  const volatile uintptr_t *guard; /* The thread's, while it lives. */
  uint32_t deferred_count;
  struct ctx_deferred deferred[1 << 14];
};

/* A thread's listener for an analysis, or null. Any thread may ask. */
CTX_INLINE struct ctx_listener *ctx_listener_on(const struct ctx_thread *thread,
                                                unsigned analysis) {
  struct ctx_listeners *listeners = CTX_LOAD(thread->listeners);
  return listeners ? CTX_LOAD(listeners->of[analysis]) : NULL;
}

/* Call with the lock held. */
void ctx_each_listener(void (*visit)(struct ctx_listener *listener));

/* Call with nothing watched, and without the lock. */
void ctx_listeners_end_all(void);

/* This thread's listener, if it has begun and is in no callback; or null. */
struct ctxsan_self *ctx_listener_if_idle(unsigned analysis);

#endif
