/* clock.h: vector clocks.
 *
 * A live thread has a slot. An epoch is a slot with a count of its releases, laid out so that the
 * low bits are free to describe an access. A clock holds the latest known epoch of each slot. */
#ifndef CTX_ANALYSES_CLOCK_H
#define CTX_ANALYSES_CLOCK_H

#include "ctxsan/client.h"

#include <stdatomic.h>

enum {
  CTX_SLOT_SHIFT = 11,
  CTX_SLOTS = 1 << 14,
  CTX_EPOCH_STEP = CTX_SLOTS << CTX_SLOT_SHIFT,
  CTX_BELOW_EPOCH = (1 << CTX_SLOT_SHIFT) - 1,
};

/* It starts zeroed. */
struct ctx_clock {
  uint64_t *epochs;
  uint32_t size, capacity;
};

static inline uint32_t ctx_slot_of(uint64_t epoch) { return (epoch >> CTX_SLOT_SHIFT) % CTX_SLOTS; }

static inline uint64_t ctx_epoch_of(uint64_t stamp) { return stamp & ~(uint64_t)CTX_BELOW_EPOCH; }

static inline bool ctx_clock_knows(const struct ctx_clock *clock, uint64_t epoch) {
  uint32_t slot = ctx_slot_of(epoch);
  return slot < clock->size && epoch <= (clock->epochs[slot] | CTX_BELOW_EPOCH);
}

void ctx_clock_learn(struct ctx_clock *clock, uint64_t epoch);
void ctx_clock_join(struct ctx_clock *clock, const struct ctx_clock *other);

static inline void ctx_clock_clear(struct ctx_clock *clock) { clock->size = 0; }

/* Once some order could not be kept for lack of memory, no access can be called unordered. */
extern atomic_bool ctx_order_is_lost;
void ctx_lose_order(void);

#endif
