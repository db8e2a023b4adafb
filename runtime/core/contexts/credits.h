/* credits.h: a cache in front of a thread's counts, which lets a hot context count without finding
 * its key. One of its counts is sampled, and the next few hundred are credited to the same key. So
 * the context's total stays exact, and only its division among keys is an estimate.
 *
 * Nothing is sampled until a thread has counted millions, and then only contexts that have counted
 * thousands. A context that loses its place in the cache counts exactly again. */
#ifndef CTX_CORE_CONTEXTS_CREDITS_H
#define CTX_CORE_CONTEXTS_CREDITS_H

#include "core/contexts/counts.h"

enum { CTX_CREDITS = 1 << 16 };

/* A credit is its context's handle, with the counts left until the next sample in place of the
 * bits that index it. This bit says that other threads run the same code on the same data. */
#define CTX_IS_CONTENDED (1u << 31)

struct ctx_credits {
  uint32_t by_handle[CTX_CREDITS];
  struct ctx_sample {
    uint64_t key;
    uint32_t granted, amount;
  } samples[CTX_CREDITS];
  uint64_t random;
  volatile bool is_busy; /* A signal handler then leaves it alone. */
};

/* A thread begins with these, which match no context. */
extern uint32_t ctx_no_credits[CTX_CREDITS];

CTX_INLINE uint32_t *ctx_credit_of(uint32_t handle) {
  return __ctxsan_tls.credits + handle % CTX_CREDITS;
}

CTX_INLINE bool ctx_has_credit(uint32_t handle) {
  return ((*ctx_credit_of(handle) & ~CTX_IS_CONTENDED) ^ handle) < CTX_CREDITS;
}

/* Returns whether that counted one. With none left, the borrow spoils the handle. */
CTX_INLINE bool ctx_credit_spend(uint32_t handle, uint32_t contention) {
  uint32_t *credit = ctx_credit_of(handle), rest = *credit - 1;
  if ((rest ^ handle ^ contention) >= CTX_CREDITS)
    return false;
  *credit = rest;
  return true;
}

enum { CTX_TOTAL_BETWEEN_OFFERS = 1 << 8 };

/* Whether to call ctx_credit_offer, after a count that took its key to this total. */
CTX_INLINE bool ctx_credit_is_due(uint32_t handle, uint64_t total, uint64_t amount) {
  return total % CTX_TOTAL_BETWEEN_OFFERS < amount || ctx_has_credit(handle);
}

/* The key has just been counted, for a context whose counts are all of this amount. */
void ctx_credit_offer(uint32_t handle, uint32_t earlier, uint64_t key, uint32_t amount);

/* What has been credited to a sample's key, and is not yet in the table. */
struct ctx_entry ctx_credited(const struct ctx_credits *credits, uint32_t index);

struct ctx_thread;

/* Call these with the lock held. The first is for a thread that has gone. */
void ctx_credits_settle(struct ctx_thread *thread);
void ctx_credits_reset(struct ctx_thread *thread);

/* Whether any count has been credited. */
extern bool ctx_has_credited;

#endif
