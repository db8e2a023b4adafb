/* redundant_value.c: operations and call arguments that yield what they yielded last time in their
 * context. They are the silent stores of registers. */
#include "ctxsan/client.h"

enum { OPS, WASTED, APPROX };

static const struct ctxsan_metric metrics[] = {
    [OPS] = {"ops", "operations", "All operations and call arguments.", .is_base = true},
    [WASTED] = {"wasted", "operations", .help = "Yielded what they yielded last time."},
    [APPROX] = {"approx", "operations", .help = "Changed by less than fp_tolerance."},
    {0}};

/* A context's row. */
struct history {
  uint64_t values[APPROX + 1];
  uint64_t last, period;
  ctxsan_moment when;
  uint64_t repeats;
};

/* A thread counts the periods for which it has been watched. */
static void on_resume(struct ctxsan_self *self) { ++*(uint64_t *)self->state; }

static uint64_t period_of(const struct ctxsan_self *self) {
  return ((uint64_t)self->thread << 32 | *(const uint64_t *)self->state) + 1;
}

static void on_operation(struct ctxsan_self *self, const struct ctxsan_operation *operation) {
  struct history *history = (struct history *)ctxsan_row(self, operation->context);
  struct history before = *history;
  uint64_t bits = operation->result.bits;
  history->values[OPS]++;
  history->last = bits;
  history->period = period_of(self);
  history->when = ctxsan_now(self, operation->context);
  if (before.period != history->period)
    return;
  if (before.last == bits) {
    ctxsan_pair(self, operation->context, before.when)[WASTED]++;
    uint64_t weight = ctxsan_sample_weight(history->repeats++);
    if (weight)
      ctxsan_tally_operation(self, operation, weight);
  } else if (operation->op.lane >= CTXSAN_LANE_HALF && operation->op.size <= sizeof bits &&
             ctxsan_near(before.last, bits, operation->op.size, operation->op.lane)) {
    ctxsan_pair(self, operation->context, before.when)[APPROX]++;
  }
}

static struct ctxsan_client redundant_value = {
    .abi = CTXSAN_CLIENT_ABI,
    .name = "redundant-value",
    .help = "Operations and call arguments that yield what they yielded last time.",
    .metrics = metrics,
    .row_size = sizeof(struct history),
    .state_size = sizeof(uint64_t),
    .on_resume = on_resume,
    .on_operation = on_operation};
CTXSAN_REGISTER(redundant_value);
