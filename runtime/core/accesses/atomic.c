/* atomic.c: atomic operations do not race, so their counts must be exact. A lock chosen by address
 * makes each operation and its hooks one step. */
#include "core/accesses/dispatch.h"
#include "core/base/lock.h"
#include "core/clients/sync_events.h"
#include "core/contexts/thread.h"
#include "core/objects/escape.h"
#include "ctxsan/client.h"

#include <string.h>

/* To overtake a holder that is only slow would miscount an access, but would show a false race. */
enum { STRIPES = 256, PATIENCE_MS = 100, LONG_PATIENCE_MS = 2000 };

static struct stripe {
  _Alignas(64) struct ctxsan_lock lock;
} stripes[STRIPES];

static struct stripe *stripe_of(uintptr_t address) {
  return &stripes[(address / 16 * 0x9E3779B97F4A7C15u >> 32) % STRIPES];
}

void __ctxsan_before_atomic(uintptr_t address, uint64_t size, void *old) {
  (void)*(volatile const char *)address; /* A bad address faults before the lock is held. */
  if (!ctx_is_only_thread())
    ctx_spin_lock(&stripe_of(address)->lock, CTX_WANTS(on_sync) ? LONG_PATIENCE_MS : PATIENCE_MS);
  memcpy(old, (const void *)address, size);
}

void __ctxsan_after_atomic(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane,
                           const void *old, uint32_t did) {
  struct ctx_access access = ctx_loading(address, size, handle, lane, old);
  access.origin = CTXSAN_ACCESS_ATOMIC;
  if (CTX_WANTS(on_sync))
    ctx_sync_atomic_load(address, size, handle, did);
  if (did & CTXSAN_ATOMIC_LOADED)
    ctx_access_load(access);
  if (did & CTXSAN_ATOMIC_STORED) {
    access.value = (const char *)address;
    access.old = old;
    access.old_size = size;
    ctx_access_store(access);
  }
  if (CTX_WANTS(on_sync))
    ctx_sync_atomic_store(address, size, handle, did);
  ctx_synchronize();
  ctxsan_unlock(&stripe_of(address)->lock);
}

void ctx_atomics_forked(void) {
  for (unsigned i = 0; i < STRIPES; i++)
    if (stripes[i].lock.owner)
      stripes[i].lock.owner = NULL;
}
