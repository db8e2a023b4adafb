#include "core/contexts/counts.h"

#include "core/base/losses.h"
#include "core/base/watch.h"
#include "core/contexts/budget.h"
#include "core/contexts/credits.h"
#include "core/contexts/retired.h"
#include "core/contexts/tree.h"

/* It matches no key, so a thread's first count takes the slow path. It is as large as a first
 * table, for a search that a signal handler interrupts between reading the mask and the entries. */
static struct ctx_entry no_counts[CTX_FIRST_CAPACITY];

_Thread_local struct ctxsan_tls __ctxsan_tls = {.pairs = no_counts,
                                                .credits = ctx_no_credits,
                                                .pair_mask = sizeof no_counts - sizeof *no_counts};

/* A key also pays for its rows in the profile. */
static bool may_add_key(struct ctx_thread *thread) {
  enum { KEY_BYTES = CTX_ENTRY_BYTES + 112 };
  if (thread->counts.used < thread->paid_counts)
    return true;
  bool is_paid = ctx_budget_take(thread, KEY_BYTES);
  thread->paid_counts += is_paid;
  return is_paid;
}

/* Pairs can outnumber contexts by far. One that may not have a key gives up the path of its earlier
 * access, and then its own. An add-on's keys are salted, and cannot be taken apart here. */
static uint64_t affordable_key(struct ctx_thread *thread, uint64_t key) {
  unsigned outcome = ctx_key_outcome(key);
  if (may_add_key(thread) || outcome == CTX_UNKNOWN_CALL || ctx_watch.objects || ctx_watch.scope)
    return key;
  uint32_t earlier = ctx_tree_merged_handle(thread, ctx_key_earlier(key));
  uint64_t merged = ctx_count_key(ctx_key_handle(key), earlier, outcome);
  if (ctx_count_probe(merged)->key != merged && !may_add_key(thread))
    merged = ctx_count_key(ctx_tree_merged_handle(thread, ctx_key_handle(key)), earlier, outcome);
  if (merged != key)
    CTX_LOSE(contexts);
  return merged;
}

CTX_NOINLINE static void count_new(uint64_t key, uint64_t amount) {
  struct ctx_thread *thread = ctx_thread();
  key = affordable_key(thread, key);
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
