/* needs.h: the account of which locks and barriers were needed. An operation is counted as wasted
 * in its thread's row, and any thread may later take that back. */
#ifndef CTX_ANALYSES_NEEDS_H
#define CTX_ANALYSES_NEEDS_H

#include "analyses/shared/order.h"

enum { CTX_SYNC_OPERATIONS, CTX_SYNC_WASTED };

void ctx_needs_on_start(void);

/* A lock or a barrier. */
struct ctx_guardian {
  uintptr_t address;
  uint64_t released; /* A lock's last holder's epoch; or the round that gathers at a barrier. */
  struct ctx_use *last_use;
};

/* The acquisitions of one lock that are counted in one row. */
struct ctx_use {
  struct ctx_guardian *lock;
  uint64_t *row;
  _Atomic uint64_t wasted;
  atomic_bool is_needed;
};

/* Null, with the loss counted, if there is no room. */
struct ctx_use *ctx_use_of(uint64_t *row, uintptr_t lock);
void ctx_use_happens(struct ctx_use *use);
void ctx_use_is_needed(struct ctx_use *use);

/* A section is a set of uses that are held together, and 0 is the empty one. */
uint32_t ctx_section_with(uint32_t section, struct ctx_use *use);

/* Returns whether the two have a lock in common. */
bool ctx_credit_common_locks(uint32_t a, uint32_t b);

void ctx_barrier_reset(uintptr_t barrier);
void ctx_barrier_arrive(const struct ctx_timeline *thread, const struct ctxsan_sync *sync);
void ctx_barrier_leave(struct ctxsan_self *self, const struct ctx_timeline *thread,
                       const struct ctxsan_sync *sync);

/* Returns whether this slot has passed a barrier with the stamp's thread since the stamp. */
bool ctx_credit_barrier(uint32_t slot, uint64_t stamp);

#endif
