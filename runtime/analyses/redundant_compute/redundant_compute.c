/* redundant_compute.c: operations whose results the thread has computed before.
 *
 * An operation is repeated if its value number has been seen. It is another formula for an earlier
 * one if the two have the same result and come from the same inputs; equal results alone prove
 * nothing, as small numbers coincide all the time. Among the latest operations, that is decided by
 * tracing both back. Further away, it is decided by a digest of the inputs of each expression.
 *
 * A look-up in a large table misses the cache. So once the table has been overwritten twice, and
 * the counts are no longer exact anyway, the thread hurries: all but math calls use a small table,
 * and other formulas are looked for in bursts, which go on for as long as they find some. */
#include "analyses/redundant_compute/latest.h"
#include "analyses/redundant_compute/seen.h"
#include "ctxsan/client.h"

enum { OPS, WASTED };

static const struct ctxsan_metric metrics[] = {
    [OPS] = {"ops", "operations", "All operations.", .is_base = true},
    [WASTED] = {"wasted", "operations", .help = "Computed before, from the same values."},
    {0}};

/* A context's row. */
struct record {
  uint64_t values[WASTED + 1];
  uint64_t repeats;
  int64_t credit; /* Rises when it equals another formula, and falls when it does not. */
};

enum {
  MOST_CREDIT = 8,
  RETRY = 64, /* A context with no credit left is tried once in so many runs. */
  BURST = 1 << 10,
  PAUSE = 1 << 15,
};

struct state {
  int32_t burst; /* Operations left in it; or below zero, those since it ended. */
  struct ctx_latest latest;
  struct ctx_seen seen;
};

/* How often its bits change, from one to the next: seldom in 0, -1, a mask or a round number. */
static bool is_distinctive(uint64_t bits) {
  uint64_t changes = bits ^ bits >> 1;
  for (unsigned i = 0; i < 9; i++)
    changes &= changes - 1;
  return changes;
}

/* Unrelated formulas agree on zero, on one, and where an operation changes nothing. */
static bool is_trivial(const struct ctxsan_operation *operation) {
  uint64_t bits = operation->result.bits, sign = UINT64_C(1) << (8 * operation->op.size - 1) % 64;
  bool trivial = (bits & (sign - 1)) <= 1 || bits == (sign | (sign - 1));
  for (unsigned i = 0; i < operation->op.count; i++)
    trivial |= bits == operation->operands[i].bits;
  return trivial;
}

static inline ctxsan_moment other_formula(struct state *state, struct record *record,
                                          const struct ctxsan_operation *operation,
                                          const struct ctx_made *made) {
  if (is_trivial(operation))
    return 0;
  ctxsan_moment earlier = 0;
  if (made->depth > 1 && made->multiplies)
    earlier = ctx_seen_exchange(
        &state->seen, ctx_mix(ctx_mix(made->bits) + made->inputs) + made->type, made->when, false);
  if (!earlier && ctx_made_within(&state->latest, made->same_bits, CTX_LATEST) &&
      (record->credit > -MOST_CREDIT || record->values[OPS] % RETRY == 0 ||
       is_distinctive(made->bits)))
    earlier = ctx_latest_equal(&state->latest, made);
  if (!earlier) {
    record->credit -= record->credit > -MOST_CREDIT;
    return 0;
  }
  /* Formulas that agree less often than not are different ones. */
  bool is_trusted = record->credit >= 0;
  record->credit += record->credit < MOST_CREDIT;
  return is_trusted || is_distinctive(made->bits) ? earlier : 0;
}

static void on_operation(struct ctxsan_self *self, const struct ctxsan_operation *operation) {
  if (operation->op.code == CTXSAN_OP_ARGUMENT)
    return;
  struct state *state = self->state;
  struct record *record = (struct record *)ctxsan_row(self, operation->context);
  record->values[OPS]++;
  ctxsan_moment now = ctxsan_now(self, operation->context);
  if (state->seen.hurries && --state->burst < -PAUSE)
    state->burst = BURST;
  const struct ctx_made *made = !state->seen.hurries || state->burst > 0
                                    ? ctx_latest_add(&state->latest, operation, now)
                                    : NULL;
  /* A loop that runs again counts the same numbers again, and cannot do otherwise. */
  if (operation->op.flags & CTXSAN_OPERATOR_STEP)
    return;
  ctxsan_moment earlier = ctx_seen_exchange(&state->seen, operation->result.number, now,
                                            operation->op.flags & CTXSAN_OPERATOR_MATH);
  if (!earlier && made && (earlier = other_formula(state, record, operation, made)) &&
      record->credit == MOST_CREDIT)
    state->burst = BURST;
  if (!earlier)
    return;
  ctxsan_pair(self, operation->context, earlier)[WASTED]++;
  uint64_t weight = ctxsan_sample_weight(record->repeats++);
  if (weight)
    ctxsan_tally_operation(self, operation, weight);
}

static void forget_all(struct ctxsan_self *self) {
  struct state *state = self->state;
  ctx_seen_forget(&state->seen);
  ctx_latest_forget(&state->latest);
}

static struct ctxsan_client redundant_compute = {
    .abi = CTXSAN_CLIENT_ABI,
    .flags = CTXSAN_NEEDS_NUMBERS,
    .name = "redundant-compute",
    .help = "Operations whose results have been computed before.",
    .metrics = metrics,
    .row_size = sizeof(struct record),
    .state_size = sizeof(struct state),
    .on_thread_end = forget_all,
    .on_resume = forget_all,
    .on_operation = on_operation};
CTXSAN_REGISTER(redundant_compute);
