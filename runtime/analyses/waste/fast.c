/* fast.c: the counting that fast.h leaves to a call. */
#include "analyses/waste/fast.h"

#include "analyses/waste/silent_values.h"
#include "core/base/watch.h"

CTX_NOINLINE static void count_and_tally(uint64_t key, uint64_t size, uint64_t low, uint64_t high,
                                         uint64_t weight) {
  __ctxsan_count(key, size);
  ctx_tally_silent(ctx_key_handle(key), low, ctx_min(size, 8), weight);
  if (size > 8)
    ctx_tally_silent(ctx_key_handle(key), high, size - 8, weight);
}

CTX_INLINE void count_store(uint64_t key, uint64_t size, uint64_t low, uint64_t high) {
  struct ctx_entry *entry = ctx_count_probe(key);
  uint64_t weight = ctx_key_outcome(key) & CTX_SILENT ? ctx_store_weight(entry->value, size) : 0;
  if (weight)
    count_and_tally(key, size, low, high, weight);
  else if (CTX_LIKELY(entry->key == key))
    entry->value += size;
  else
    __ctxsan_count(key, size);
}

void ctx_count_scalar_store(uint64_t key, uint64_t bits, uint64_t size) {
  count_store(key, size, bits, 0);
}

void ctx_count_vector_store(uint64_t key, uint64_t low, uint64_t high) {
  count_store(key, 2 * sizeof low, low, high);
}

void __ctxsan_count_near(uint64_t key, uint64_t old, uint64_t new, unsigned size, unsigned lane,
                         enum ctx_side side) {
  if (ctx_near_piece(old, new, size, lane, ctx_watch.tolerance))
    key |= ctx_count_key(0, 0, side == CTX_LOADS ? CTX_NEARLY_REDUNDANT : CTX_NEARLY_SILENT);
  if (ctx_key_outcome(key))
    ctx_count_by_key(key, size);
}

CTX_NOINLINE static void count_and_offer(uint64_t key, uint64_t size) {
  __ctxsan_count(key, size);
  ctx_offer_load(key, key, size);
}

CTX_INLINE void count_load(uint64_t key, uint64_t size) {
  struct ctx_entry *entry = ctx_count_home(key);
  if (CTX_UNLIKELY(!ctx_add_if_holds(entry, key, size)))
    count_and_offer(key, size);
  else if (CTX_UNLIKELY(ctx_credit_is_due(ctx_key_handle(key), entry->value, size)))
    ctx_credit_offer(ctx_key_handle(key), ctx_key_earlier(key), key, size);
}

void ctx_count_load(uint64_t key, uint64_t size) { count_load(key, size); }

CTXSAN_HOOK void __ctxsan_retry_count_load(uint64_t key, uint64_t size) { count_load(key, size); }

CTXSAN_HOOK void __ctxsan_retry_count(uint64_t key, uint64_t amount) {
  __ctxsan_count(key, amount);
}

CTXSAN_HOOK void __ctxsan_retry_count_store(uint64_t key, uint64_t bits, uint64_t size) {
  ctx_count_scalar_store(key, bits, size);
}
