#include "core/contexts/budget.h"

#include "common/support/map.h"
#include "core/base/options.h"

enum {
  BYTES_PER_CONTEXT = 224,
  /* The reserve is spent in this many steps. In the first, a record takes 2^4 uses on average. */
  STEPS = 16,
  FIRST_RARITY = 4,
  ALLOWANCE_SHARE = 1024, /* Of what is left. */
  LEAST_ALLOWANCE_SHARE = 16,
};

static _Alignas(64) uint64_t used;

static uint64_t whole(void) { return ctx_options.max_contexts * BYTES_PER_CONTEXT; }
static uint64_t left(void) { return whole() - ctx_min(CTX_LOAD(used), whole()); }

void ctx_budget_charge(uint64_t bytes) { CTX_ADD(used, bytes); }

bool ctx_budget_is_spent(void) { return left() < whole() / 4 / STEPS; }

bool ctx_budget_take(struct ctx_thread *thread, uint64_t bytes) {
  uint64_t reserve = whole() / 4, rest = left();
  if (rest < bytes || ctx_budget_is_spent())
    return false;
  if (rest < reserve && thread->allowance) {
    thread->allowance -= ctx_min(bytes, thread->allowance);
  } else if (rest < reserve) {
    unsigned rarity = FIRST_RARITY + (reserve - rest) * STEPS / reserve;
    if (ctx_hash(ctx_hash(0, ++thread->draws), 0) >> (64 - rarity))
      return false;
  }
  ctx_budget_charge(bytes);
  return true;
}

void ctx_budget_give_allowance(struct ctx_thread *thread) {
  enum { A_FEW_FRAMES = 1 << 13 };
  uint64_t rest = ctx_min(left(), whole() / 4);
  thread->allowance =
      ctx_max(rest / ALLOWANCE_SHARE, ctx_min(rest / LEAST_ALLOWANCE_SHARE, A_FEW_FRAMES));
}
