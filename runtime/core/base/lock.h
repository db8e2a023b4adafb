/* lock.h: the core's one lock, for rare changes to what threads share.
 * Its holder has signals blocked and may take it again, so any hook can take it at any time. */
#ifndef CTX_CORE_BASE_LOCK_H
#define CTX_CORE_BASE_LOCK_H

#include "common/support/only_thread.h"

void ctx_lock(void);
void ctx_unlock(void);

struct ctxsan_lock;

/* As ctxsan_lock, with a choice of how long a holder may stand still. */
void ctx_spin_lock(struct ctxsan_lock *lock, unsigned milliseconds);

#endif
