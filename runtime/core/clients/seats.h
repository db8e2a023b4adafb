/* seats.h: each client's place on a thread, and the slow side of the gate (see clients.h). */
#ifndef CTX_CORE_CLIENTS_SEATS_H
#define CTX_CORE_CLIENTS_SEATS_H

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
struct ctx_seats {
  struct ctx_seat *of[CTX_MOST_ANALYSES];
  const volatile uintptr_t *gate; /* The thread's, while it lives. */
  uint32_t deferred_count;
  struct ctx_deferred deferred[1 << 14];
};

/* A thread's seat for an analysis, or null. Any thread may ask. */
CTX_INLINE struct ctx_seat *ctx_seat_on(const struct ctx_thread *thread, unsigned analysis) {
  struct ctx_seats *seats = CTX_LOAD(thread->seats);
  return seats ? CTX_LOAD(seats->of[analysis]) : NULL;
}

/* Call with the lock held. */
void ctx_each_seat(void (*visit)(struct ctx_seat *seat));

/* Call with nothing watched, and without the lock. */
void ctx_seats_end_all(void);

/* This thread's seat, if it has begun and is in no callback; or null. */
struct ctxsan_self *ctx_seat_if_idle(unsigned analysis);

#endif
