/* spin_lock.c: the lock of clients and of atomics. Unlike the core's own, it blocks no signal. */
#include "common/support/syscall.h"
#include "core/base/common.h"
#include "core/base/lock.h"
#include "ctxsan/client.h"

#include <time.h>

/* A signal handler passes a lock that its own thread holds. One whose holder never came back, since
 * a handler jumped away or waits for us, is taken over once it has stood still for a while. */
CTX_NOINLINE static void wait_for(struct ctxsan_lock *lock, unsigned patience) {
  enum { SPINS = 200 };
  const void *self = &__ctxsan_tls;
  uint64_t turn = 0;
  for (unsigned tries = 0;; tries++) {
    const void *owner = CTX_LOAD(lock->owner);
    if (owner == self ||
        ((!owner || tries > SPINS + patience) && CTX_SWAP_IF(lock->owner, &owner, self)))
      return;
    if (tries < SPINS)
      continue;
    ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 50000});
    if (turn != CTX_LOAD(lock->turns))
      tries = 0;
    turn = CTX_LOAD(lock->turns);
  }
}

void ctx_spin_lock(struct ctxsan_lock *lock, unsigned milliseconds) {
  enum { SLEEPS_IN_A_MILLISECOND = 10 };
  const void *none = NULL;
  if (ctx_is_only_thread())
    lock->owner = &__ctxsan_tls;
  else if (!CTX_SWAP_IF(lock->owner, &none, &__ctxsan_tls))
    wait_for(lock, milliseconds * SLEEPS_IN_A_MILLISECOND);
  lock->turns++;
}

/* Taking over from a holder that is only slow would spoil a client's data, so this waits longer. */
void ctxsan_lock(struct ctxsan_lock *lock) { ctx_spin_lock(lock, 3000); }

void ctxsan_unlock(struct ctxsan_lock *lock) {
  if (CTX_LOAD(lock->owner) == &__ctxsan_tls)
    CTX_STORE(lock->owner, NULL);
}
