#include "core/contexts/counts.h"

#include "core/base/losses.h"
#include "core/contexts/retired.h"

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
