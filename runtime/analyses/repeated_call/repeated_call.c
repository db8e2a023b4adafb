/* repeated_call.c: compares a math call's arguments with the last in its context, and then with the
 * thread's last for that function. A call is kept as a hash of its arguments above its context. */
#include "common/support/map.h"
#include "ctxsan/client.h"

enum { CALLS, WASTED, LAST_CALL }; /* The last is no metric, but the row's own space. */

static const struct ctxsan_metric metrics[] = {
    [CALLS] = {"calls", "calls", "All calls to long functions of libm.", .is_base = true},
    [WASTED] = {"wasted", "calls", .help = "Made with the same arguments as the last."},
    {0}};

enum { FUNCTIONS = 256 }; /* More than libm has. */

struct state {
  uint32_t resumptions;
  struct function {
    uint64_t key, last_call;
  } functions[FUNCTIONS];
};

static void on_resume(struct ctxsan_self *self) { ((struct state *)self->state)->resumptions++; }

static uint64_t *last_call_of(struct state *state, uint64_t key) {
  struct function *at = &state->functions[key % FUNCTIONS];
  for (unsigned i = 1; at->key && at->key != key && i < FUNCTIONS; i++)
    at = &state->functions[(key + i) % FUNCTIONS];
  at->key = key;
  return &at->last_call;
}

/* Returns the context of the last call, if it had the same arguments. */
static ctxsan_context exchange(uint64_t *last_call, uint64_t call) {
  uint64_t last = *last_call;
  *last_call = call;
  return (last ^ call) >> CTXSAN_CONTEXT_BITS ? 0 : ctxsan_context_of(last);
}

static void on_math_call(struct ctxsan_self *self, const struct ctxsan_operation *event) {
  struct state *state = self->state;
  uint64_t function = ctx_pair(event->op.size, event->op.code);
  /* No pair spans two threads that used one row, or a time unwatched. */
  uint64_t hash = ctx_hash(function, ctx_pair(self->thread, state->resumptions));
  hash = ctx_hash(ctx_hash(ctx_hash(hash, event->operands[0].bits), event->operands[1].bits), 0);
  uint64_t call = hash >> CTXSAN_CONTEXT_BITS << CTXSAN_CONTEXT_BITS | event->context;
  uint64_t *row = ctxsan_row(self, event->context);
  row[CALLS]++;
  ctxsan_context own = exchange(&row[LAST_CALL], call);
  ctxsan_context other = exchange(last_call_of(state, function), call);
  if (!own && !other)
    return;
  struct ctxsan_key pair = {.context = event->context, .earlier = own ? own : other};
  uint64_t weight = ctxsan_sample_weight(ctxsan_row_at(self, pair)[WASTED]++);
  if (weight)
    ctxsan_tally_operands(self, event, weight);
}

static struct ctxsan_client repeated_call = {
    .abi = CTXSAN_CLIENT_ABI,
    .name = "repeated-call",
    .help = "Calls to libm that repeat the last one's arguments.",
    .metrics = metrics,
    .state_size = sizeof(struct state),
    .row_size = (LAST_CALL + 1) * sizeof(uint64_t),
    .on_resume = on_resume,
    .on_math_call = on_math_call};
CTXSAN_REGISTER(repeated_call);
