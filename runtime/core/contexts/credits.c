#include "core/contexts/credits.h"

#include "common/support/map.h"
#include "common/support/pages.h"
#include "core/base/options.h"
#include "core/contexts/tree.h"

enum {
  EXACT_IN_THREAD = 1 << 24,
  EXACT_IN_CONTEXT = 1 << 11,
  CONTENDED_COST = 16, /* A count that threads fight over takes as long as so many. */
  /* A grant is from one to three times this. A fixed one could keep step with a loop. */
  LEAST_GRANT = 128,
};

bool ctx_has_credited;
uint32_t ctx_no_credits[CTX_CREDITS];

struct ctx_entry ctx_credited(const struct ctx_credits *credits, uint32_t index) {
  struct ctx_sample sample = credits->samples[index];
  uint32_t left = CTX_LOAD(credits->by_handle[index]) % CTX_CREDITS;
  uint32_t spent = sample.granted - ctx_min(left, sample.granted);
  return (struct ctx_entry){sample.key, (uint64_t)spent * sample.amount};
}

/* Null until the thread has counted enough. */
static struct ctx_credits *own_credits(uint32_t amount, bool contended) {
  static _Thread_local uint32_t counted;
  struct ctx_thread *thread = ctx_thread();
  if (counted < EXACT_IN_THREAD) {
    counted += CTX_TOTAL_BETWEEN_OFFERS / amount * (contended ? CONTENDED_COST : 1);
    if (ctx_options.sample > 1) /* Its counts are estimates in any case. */
      counted = EXACT_IN_THREAD;
    if (counted < EXACT_IN_THREAD || ctx_options.exact_pairs)
      return NULL;
    if (!thread->credits)
      CTX_STORE(thread->credits, ctx_pages_map(sizeof *thread->credits));
    if (thread->credits)
      __ctxsan_tls.credits = thread->credits->by_handle;
  }
  return __ctxsan_tls.credits == ctx_no_credits ? NULL : thread->credits;
}

/* Once it is so, the thread meets its own handles too, and those do not end it. */
static bool is_contended(uint32_t handle, uint32_t earlier, bool was_contended) {
  if (ctx_is_only_thread())
    return false;
  const struct ctx_frame *own = ctx_frame_of(handle), *other = ctx_frame_of(earlier);
  return own && other && own->function == other->function &&
         (was_contended || own->thread != other->thread);
}

void ctx_credit_offer(uint32_t handle, uint32_t earlier, uint64_t key, uint32_t amount) {
  const struct ctx_entry *entry = ctx_count_probe(key);
  bool is_hot = ctx_has_credit(handle) || entry->value >= (uint64_t)EXACT_IN_CONTEXT * amount;
  /* The first handles are those of code that runs before the runtime, and an empty credit's. */
  if (!is_hot || entry->key != key || handle < CTX_CREDITS)
    return;
  bool contended = is_contended(
      handle, earlier, ctx_has_credit(handle) && *ctx_credit_of(handle) & CTX_IS_CONTENDED);
  struct ctx_credits *credits = own_credits(amount, contended);
  if (!credits || credits->is_busy)
    return;
  credits->is_busy = true;
  uint32_t index = handle % CTX_CREDITS, *credit = &credits->by_handle[index];
  struct ctx_entry credited = ctx_credited(credits, index);
  CTX_STORE(credits->samples[index].granted, 0);
  CTX_STORE(*credit, 0);
  if (credited.value)
    __ctxsan_count(credited.key, credited.value);

  credits->random = ctx_hash(credits->random, 1);
  uint32_t granted = LEAST_GRANT + (credits->random >> 32 & (2 * LEAST_GRANT - 1));
  credits->samples[index].key = key;
  credits->samples[index].amount = amount;
  CTX_STORE(*credit, (handle - index + granted) | (contended ? CTX_IS_CONTENDED : 0));
  CTX_STORE(credits->samples[index].granted, granted);
  if (!ctx_has_credited)
    ctx_has_credited = true;
  credits->is_busy = false;
}

static void empty(struct ctx_credits *credits) {
  if (credits)
    ctx_pages_release(credits, sizeof *credits);
}

void ctx_credits_settle(struct ctx_thread *thread) {
  for (uint32_t i = 0; thread->credits && i < CTX_CREDITS; i++) {
    struct ctx_entry credited = ctx_credited(thread->credits, i);
    struct ctx_entry *entry = credited.value ? ctx_table_at(&thread->counts, credited.key) : NULL;
    if (entry)
      entry->value += credited.value;
    else
      thread->unplaced[ctx_key_outcome(credited.key)] += credited.value;
  }
  empty(thread->credits);
}

void ctx_credits_reset(struct ctx_thread *thread) {
  empty(thread->credits);
  ctx_has_credited = false;
}
