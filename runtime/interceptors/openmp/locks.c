/* locks.c: the order that OpenMP's locks, critical sections and flushes make. */
#include "common/support/map.h"
#include "common/support/syscall.h"
#include "core/clients/sync_events.h"
#include "interceptors/openmp/follow.h"

#include <time.h>

/* OMPT tells of a release only afterwards, so the next holder waits until it has been passed on.
 * These are the locks of which that is still to be done. */
enum { SETS = 256, WAYS = 8 };
static uint64_t held[SETS][WAYS];

static uint64_t *set_of(uint64_t lock) { return held[(ctx_hash(0, lock) >> 32) % SETS]; }

static void on_mutex_acquired(enum ompt_mutex kind, uint64_t lock) {
  enum { SPINS = 1000, SLEEPS = 20000 };
  uint64_t *set = set_of(lock);
  for (unsigned way = 0; way < WAYS; way++)
    for (unsigned tries = 0; CTX_LOAD(set[way]) == lock; tries++)
      if (tries > SPINS + SLEEPS)
        CTX_STORE(set[way], 0);
      else if (tries > SPINS)
        ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 50000});
  for (unsigned way = 0; way < WAYS && !CTX_SWAP_IF(set[way], &(uint64_t){0}, lock);)
    way++;
  CTX_SYNC(ACQUIRE, MUTEX, lock, .flags = kind >= OMPT_MUTEX_ATOMIC ? CTXSAN_SYNC_LIBRARY : 0);
}

static void on_mutex_released(enum ompt_mutex kind, uint64_t lock) {
  (void)kind;
  CTX_SYNC(RELEASE, MUTEX, lock);
  uint64_t *set = set_of(lock);
  for (unsigned way = 0; way < WAYS; way++)
    if (CTX_LOAD(set[way]) == lock)
      CTX_STORE(set[way], 0);
}

static void on_flush(void) { __ctxsan_fence(CTXSAN_ATOMIC_ACQUIRES | CTXSAN_ATOMIC_RELEASES); }

void ctx_openmp_follow_locks(ompt_lookup *lookup) {
  ompt_set_callback *set = lookup("ompt_set_callback");
  set(OMPT_ON_MUTEX_ACQUIRED, on_mutex_acquired);
  set(OMPT_ON_MUTEX_RELEASED, on_mutex_released);
  set(OMPT_ON_FLUSH, on_flush);
}
