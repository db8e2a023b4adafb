/* atomic.c: atomic operations do not race, so their counts must be exact. A lock chosen by address
 * makes each operation and its hooks one step. */
#include "core/hooks.h"
#include "core/shared.h"
#include "core/thread.h"
#include "support/syscall.h"

#include <string.h>
#include <time.h>

enum { STRIPES = 256, SPINS = 200, PATIENCE = 1000 };

static struct stripe {
  _Alignas(64) const void *owner;
  uint64_t turns;
} stripes[STRIPES];

static struct stripe *stripe_of(uintptr_t address) {
  return &stripes[(address / 16 * 0x9E3779B97F4A7C15u >> 32) % STRIPES];
}

/* A signal handler passes a lock that its own thread holds. One whose holder never came back, since
 * a handler jumped away or waits for us, is taken over after a tenth of a second. */
static void acquire(struct stripe *stripe) {
  const void *self = &__ctxsan_tls;
  uint64_t turn = 0;
  for (unsigned tries = 0;; tries++) {
    const void *owner = CTX_LOAD(stripe->owner);
    if (owner == self ||
        ((!owner || tries > SPINS + PATIENCE) && CTX_SWAP_IF(stripe->owner, &owner, self)))
      break;
    if (tries < SPINS)
      continue;
    ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 50000});
    if (turn != CTX_LOAD(stripe->turns))
      tries = 0;
    turn = CTX_LOAD(stripe->turns);
  }
  stripe->turns++;
}

void __ctxsan_before_atomic(uintptr_t address, uint64_t size, void *old) {
  (void)*(volatile const char *)address; /* A bad address faults before the lock is held. */
  if (!ctx_is_only_thread())
    acquire(stripe_of(address));
  memcpy(old, (const void *)address, size);
}

void __ctxsan_after_atomic(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane,
                           const void *old, uint32_t did) {
  struct ctx_access access = {
      .address = address, .size = size, .handle = handle, .lane = lane, .value = old};
  if (did & CTXSAN_ATOMIC_LOADED)
    ctx_access_load(access);
  if (did & CTXSAN_ATOMIC_STORED) {
    access.value = (const char *)address;
    access.old = old;
    access.old_size = size;
    ctx_access_store(access);
  }
  ctx_take_shared_as_read();
  struct stripe *stripe = stripe_of(address);
  if (CTX_LOAD(stripe->owner) == &__ctxsan_tls)
    CTX_STORE(stripe->owner, NULL);
}

void ctx_atomics_forked(void) {
  for (unsigned i = 0; i < STRIPES; i++)
    if (stripes[i].owner)
      stripes[i].owner = NULL;
}
