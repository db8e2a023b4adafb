#include "analyses/shared/clock.h"

atomic_bool ctx_order_is_lost;

/* Outgrown arrays, by the logarithm of their capacity. */
static struct spare {
  struct spare *next;
} *spares[32];
static struct ctxsan_lock spares_lock;

void ctx_lose_order(void) {
  ctx_order_is_lost = true;
  ctxsan_lose("sync-events",
              "There was no memory to follow the order of threads, so later races and needless "
              "locks are not reported. Raise the limit on memory.",
              1);
}

static bool grow(struct ctx_clock *clock, uint32_t size) {
  unsigned class = size <= 4 ? 2 : 32 - __builtin_clz(size - 1);
  ctxsan_lock(&spares_lock);
  uint64_t *epochs = (uint64_t *)spares[class];
  if (epochs)
    spares[class] = spares[class]->next;
  else
    epochs = ctxsan_take(sizeof *epochs << class);
  for (uint32_t i = 0; epochs && i < clock->size; i++)
    epochs[i] = clock->epochs[i];
  if (epochs && clock->epochs) {
    struct spare *old = (struct spare *)clock->epochs;
    old->next = spares[__builtin_ctz(clock->capacity)];
    spares[__builtin_ctz(clock->capacity)] = old;
  }
  ctxsan_unlock(&spares_lock);
  if (!epochs) {
    ctx_lose_order();
    return false;
  }
  clock->epochs = epochs;
  clock->capacity = 1u << class;
  return true;
}

static bool extend(struct ctx_clock *clock, uint32_t size) {
  if (size > clock->capacity && !grow(clock, size))
    return false;
  while (clock->size < size)
    clock->epochs[clock->size++] = 0;
  return true;
}

void ctx_clock_learn(struct ctx_clock *clock, uint64_t epoch) {
  uint32_t slot = ctx_slot_of(epoch);
  if (extend(clock, slot + 1) && clock->epochs[slot] < epoch)
    clock->epochs[slot] = epoch;
}

void ctx_clock_join(struct ctx_clock *clock, const struct ctx_clock *other) {
  uint32_t size = other->size;
  if (!extend(clock, size))
    return;
  uint64_t *ours = clock->epochs;
  const uint64_t *theirs = other->epochs;
  for (uint32_t i = 0; i < size; i++)
    ours[i] = ours[i] > theirs[i] ? ours[i] : theirs[i];
}
