/* repeated_call.c: looks up the inputs of each call that has no effect among those that the thread
 * has seen, and runs them through a model of a small cache of results. */
#include "analyses/repeated_call/repeated_call.h"

#include "analyses/shared/recent.h"

enum { CALLS, WASTED, CONSECUTIVE, CACHED, READING, CHANGING, UNVERIFIED, INSTRUCTIONS, METRICS };

static const struct ctxsan_metric metrics[] = {
    [CALLS] = {"calls", "calls", "Costly calls that only compute a result.", .is_base = true},
    [WASTED] = {"wasted", "calls", .help = "Made with the inputs of an earlier call."},
    [CONSECUTIVE] = {"consecutive", "calls", .help = "Made with those of the context's last call."},
    [CACHED] = {"cached", "calls", .help = "The wasted ones that a small cache would have served."},
    [READING] = {"reading", "calls", .help = "The wasted ones that have inputs in memory."},
    [CHANGING] = {"changing", "calls", .help = "Those whose memory has differed between calls."},
    [UNVERIFIED] = {"unverified", "calls", .help = "Those of a library that has no model."},
    [INSTRUCTIONS] = {"instructions", "instructions",
                      .help = "About how many the wasted ones ran in the program's own code."},
    {0}};

enum { ENTRIES = 1 << 16, ARGUMENTS = 1 << 13, FUNCTIONS = 1 << 10 };

struct row {
  uint64_t values[METRICS];
  uint64_t last; /* The digest of the context's last call. */
};

struct state {
  uint32_t gaps;
  /* For each function's cache, which drops its oldest entry. An entry's stamp is this count as it
   * went in. */
  uint32_t insertions[FUNCTIONS];
  CTX_RECENT_SET(ENTRIES) entries;
  CTX_RECENT_SET(ARGUMENTS) arguments;
};

/* Whether these arguments have ever come with other memory. Their entry's stamp is part of the last
 * digest, and has its low bit set from then on. */
static bool has_changed(struct state *state, const struct ctxsan_pure_call *call, uint64_t function,
                        uint64_t digest) {
  if (!call->reads_memory || !call->instructions)
    return false;
  struct ctx_recent *entry = CTX_RECENT_AT(state->arguments, ctx_digest(function, call->arguments));
  uint32_t stamp = (uint32_t)digest & ~1u;
  entry->stamp = stamp | (entry->context && entry->stamp != stamp);
  entry->context = call->context;
  return entry->stamp & 1;
}

/* Returns the weight with which to tally the arguments. */
static uint64_t count(struct ctxsan_self *self, const struct ctxsan_pure_call *call) {
  struct state *state = self->state;
  /* No pair spans two threads that used one row, or a time unwatched. */
  uint64_t function =
      ctx_digest(ctx_digest(0, call->function), (uint64_t)self->thread << 32 | state->gaps);
  uint64_t digest = ctx_digest(function, call->inputs);
  struct row *own = (struct row *)ctxsan_row(self, call->context);
  own->values[CALLS]++;
  bool is_consecutive = own->last == digest;
  own->last = digest;
  bool is_changing = has_changed(state, call, function, digest);

  struct ctx_recent *entry = CTX_RECENT_AT(state->entries, digest);
  uint32_t *insertions = &state->insertions[function % FUNCTIONS];
  bool is_cached = entry->context && *insertions - entry->stamp < CTX_CACHED_RESULTS;
  ctxsan_context earlier = is_consecutive ? call->context : entry->context;
  entry->context = call->context;
  if (!is_cached)
    entry->stamp = ++*insertions;
  if (!earlier)
    return 0;

  uint64_t *row = ctxsan_pair(self, call->context, earlier);
  uint64_t weight = ctxsan_sample_weight(row[WASTED]++);
  row[CONSECUTIVE] += is_consecutive;
  row[CACHED] += is_cached;
  row[READING] += call->reads_memory;
  row[CHANGING] += is_changing;
  row[UNVERIFIED] += call->is_unverified;
  row[INSTRUCTIONS] += call->instructions;
  return weight;
}

static void on_pure_call(struct ctxsan_self *self, const struct ctxsan_pure_call *call) {
  count(self, call);
}

static void on_math_call(struct ctxsan_self *self, const struct ctxsan_operation *math) {
  struct ctxsan_pure_call call = {
      .context = math->context,
      .function = (uint64_t)math->op.size << 16 | math->op.code,
      .inputs = ctx_digest(ctx_digest(0x2545F4914F6CDD1Du, math->operands[0].bits),
                           math->operands[1].bits)};
  uint64_t weight = count(self, &call);
  if (weight)
    ctxsan_tally_operands(self, math, weight);
}

static void on_resume(struct ctxsan_self *self) { ((struct state *)self->state)->gaps++; }

static struct ctxsan_client repeated_call = {.abi = CTXSAN_CLIENT_ABI,
                                             .name = "repeated-call",
                                             .help = "Calls that repeat an earlier one's inputs.",
                                             .metrics = metrics,
                                             .state_size = sizeof(struct state),
                                             .row_size = sizeof(struct row),
                                             .on_resume = on_resume,
                                             .on_math_call = on_math_call,
                                             .on_pure_call = on_pure_call};
CTXSAN_REGISTER(repeated_call);
