#include "core/accesses/counts.h"

#include "core/accesses/fast.h"
#include "core/base/losses.h"
#include "core/base/watch.h"
#include "core/contexts/retired.h"
#include "core/tallies.h"

/* It matches no key, so a thread's first count takes the slow path. It is as large as a first
 * table, for a search that a signal handler interrupts between reading the mask and the entries. */
static struct ctx_entry no_counts[CTX_FIRST_CAPACITY];

_Thread_local struct ctxsan_tls __ctxsan_tls = {.pairs = no_counts,
                                                .pair_mask = sizeof no_counts - sizeof *no_counts};

CTX_NOINLINE static void count_new(uint64_t key, uint64_t amount) {
  struct ctx_thread *thread = ctx_thread();
  if (ctx_table_is_full(&thread->counts))
    ctx_retire_in_place(thread);
  struct ctx_entry *entry = ctx_table_at(&thread->counts, key);
  if (!entry) {
    thread->unplaced[ctx_key_outcome(key)] += amount;
    CTX_LOSE(pairs);
    return;
  }
  entry->value += amount;
  /* Again if a signal handler grew the table meanwhile, or the mask could outrun the pointer. */
  while (CTX_LOAD(__ctxsan_tls.pair_mask) != CTX_LOAD(thread->counts.mask) ||
         CTX_LOAD(__ctxsan_tls.pairs) != CTX_LOAD(thread->counts.entries)) {
    uint64_t mask = CTX_LOAD(thread->counts.mask);
    CTX_STORE(__ctxsan_tls.pairs, CTX_LOAD(thread->counts.entries));
    CTX_STORE(__ctxsan_tls.pair_mask, mask);
  }
}

void __ctxsan_count(uint64_t key, uint64_t amount) {
  if (!CTX_LIKELY(ctx_count_if_known(key, amount)))
    count_new(key, amount);
}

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
    count_new(key, size);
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

CTXSAN_HOOK void __ctxsan_retry_count(uint64_t key, uint64_t amount) {
  __ctxsan_count(key, amount);
}

CTXSAN_HOOK void __ctxsan_retry_count_store(uint64_t key, uint64_t bits, uint64_t size) {
  ctx_count_scalar_store(key, bits, size);
}
