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
  FIRST_CAPACITY = 1 << 12,
  LATEST = 64,     /* The operations that can be traced back. */
  HEADS = 1 << 10, /* Of the hash chains through those. */
  EXPRESSION = 12, /* An operand made more operations ago than this is an input. */
  DEEPEST = 6,     /* So is one that took this many steps. */
  MOST_INPUTS = 8,
  MOST_CREDIT = 8,
  RETRY = 64, /* A context with no credit left is tried once in so many runs. */
  SMALL_CAPACITY = 1 << 14,
  BURST = 1 << 10,
  PAUSE = 1 << 15,
};

struct seen {
  uint64_t key;
  ctxsan_moment when;
};

struct made {
  uint64_t number, bits;
  uint64_t operands[CTXSAN_MOST_OPERANDS]; /* Their numbers; 0 for a constant. */
  ctxsan_moment when;
  uint64_t inputs;                 /* Each sets a few bits. */
  uint32_t same_number, same_bits; /* The turns before it on its two chains. */
  uint8_t depth, type;
  bool multiplies;
};

struct state {
  struct seen *table; /* With open addressing, and at most half full. */
  uint64_t capacity, used, forgotten;
  bool is_full, hurries;
  int32_t burst; /* Operations left in it; or below zero, those since it ended. */
  uint32_t turn;
  uint32_t by_number[HEADS], by_bits[HEADS];
  struct made latest[LATEST];
  struct seen small[SMALL_CAPACITY];
};

static uint64_t most_values;

/* ---- All that has been computed ------------------------------------------------------------- */

static struct seen *find(const struct state *state, uint64_t key) {
  uint64_t at = (key >> 20) & (state->capacity - 1);
  while (state->table[at].key != key && state->table[at].key && !state->is_full)
    at = (at + 1) & (state->capacity - 1);
  return &state->table[at];
}

__attribute__((noinline)) static void grow(struct state *state) {
  struct seen *old = state->table;
  uint64_t count = state->capacity, capacity = count ? 2 * count : FIRST_CAPACITY;
  struct seen *table = state->used < most_values ? ctxsan_map(capacity * sizeof *table) : NULL;
  state->is_full = !table;
  if (!table)
    return;
  state->table = table;
  state->capacity = capacity;
  for (uint64_t i = 0; i < count; i++)
    if (old[i].key)
      *find(state, old[i].key) = old[i];
  if (old)
    ctxsan_unmap(old, count * sizeof *old);
}

static void report_losses(struct state *state) {
  ctxsan_lose("values",
              "Results were forgotten, so redundant-compute misses some that are repeated long "
              "after. Raise max_values.",
              state->forgotten);
  state->forgotten = 0;
}

/* Returns when this key was last seen, or 0. In a full table it takes the place of another. */
static inline ctxsan_moment exchange(struct state *state, uint64_t key, ctxsan_moment now,
                                     bool is_math) {
  enum { BATCH = 1 << 16 };
  if (!state->is_full && state->used >= state->capacity / 2)
    grow(state);
  struct seen *entry = (state->hurries && !is_math) || !state->table
                           ? &state->small[(key >> 20) % SMALL_CAPACITY]
                           : find(state, key);
  struct seen before = *entry;
  *entry = (struct seen){key, now};
  if (before.key == key)
    return before.when;
  state->used++;
  if (state->is_full && ++state->forgotten == BATCH) {
    report_losses(state);
    state->hurries = state->used > 2 * state->capacity;
  }
  return 0;
}

static void forget_all(struct ctxsan_self *self) {
  struct state *state = self->state;
  report_losses(state);
  if (state->table)
    ctxsan_unmap(state->table, state->capacity * sizeof *state->table);
  if (state->is_full)
    __builtin_memset(state->small, 0, sizeof state->small);
  state->table = NULL;
  state->capacity = state->used = 0;
  state->is_full = state->hurries = false;
  state->turn += LATEST;
}

/* ---- The latest operations ------------------------------------------------------------------ */

static uint64_t mix(uint64_t bits) { return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15u; }

static inline const struct made *made_within(const struct state *state, uint32_t turn,
                                             uint32_t reach) {
  return turn && state->turn - turn < reach ? &state->latest[turn % LATEST] : NULL;
}

static inline const struct made *maker_of(const struct state *state, uint64_t number) {
  const struct made *made = made_within(state, state->by_number[number % HEADS], EXPRESSION);
  while (made && made->number != number)
    made = made_within(state, made->same_number, EXPRESSION);
  return made;
}

static inline struct made *remember(struct state *state, const struct ctxsan_operation *operation,
                                    ctxsan_moment now) {
  struct ctxsan_operator op = operation->op;
  struct made *made = &state->latest[++state->turn % LATEST];
  uint64_t inputs = 0;
  unsigned depth = 0;
  bool multiplies = op.code == CTXSAN_OP_MULTIPLY || op.code == CTXSAN_OP_MULTIPLY_ADD ||
                    op.code == CTXSAN_OP_DIVIDE;
  for (unsigned i = 0; i < CTXSAN_MOST_OPERANDS; i++) {
    uint64_t number =
        i < op.count && !ctxsan_is_constant(op, i) ? operation->operands[i].number : 0;
    made->operands[i] = number;
    const struct made *maker = number ? maker_of(state, number) : NULL;
    if (maker && maker->depth < DEEPEST) {
      inputs |= maker->inputs;
      multiplies |= maker->multiplies;
      depth = maker->depth > depth ? maker->depth : depth;
    } else {
      inputs |= number & __builtin_rotateleft64(number, 21) & __builtin_rotateleft64(number, 47);
    }
  }
  made->number = operation->result.number;
  made->bits = operation->result.bits;
  made->when = now;
  made->inputs = inputs;
  made->depth = op.flags & CTXSAN_OPERATOR_STEP ? DEEPEST : depth + 1;
  made->type = op.lane | op.size << 4;
  made->multiplies = multiplies;
  uint32_t *by_number = &state->by_number[made->number % HEADS];
  uint32_t *by_bits = &state->by_bits[(mix(made->bits) >> 40) % HEADS];
  made->same_number = *by_number;
  made->same_bits = *by_bits;
  *by_number = *by_bits = state->turn;
  return made;
}

/* The values that two operations have been traced back to, and which of the two need each. */
enum { LATER = 1, EARLIER = 2, BOTH = 3 };
struct inputs {
  uint64_t numbers[MOST_INPUTS];
  uint8_t sides[MOST_INPUTS];
  unsigned count;
};

static bool add_inputs(struct inputs *inputs, const struct made *made, unsigned side) {
  for (unsigned i = 0; i < CTXSAN_MOST_OPERANDS; i++) {
    unsigned at = 0;
    while (at < inputs->count && inputs->numbers[at] != made->operands[i])
      at++;
    if (!made->operands[i])
      continue;
    if (at == MOST_INPUTS)
      return false;
    inputs->sides[at] = side | (at < inputs->count ? inputs->sides[at] : 0);
    inputs->numbers[at] = made->operands[i];
    inputs->count += at == inputs->count;
  }
  return true;
}

/* Goes back in time, and replaces each value that only one side needs with its operands. */
static bool have_same_inputs(const struct state *state, const struct made *later,
                             const struct made *earlier) {
  struct inputs inputs = {.count = 0};
  add_inputs(&inputs, later, LATER);
  add_inputs(&inputs, earlier, EARLIER);
  for (uint32_t turn = state->turn - 1;; turn--) {
    const struct made *made = made_within(state, turn, LATEST);
    unsigned apart = 0, found = MOST_INPUTS;
    for (unsigned i = 0; i < inputs.count; i++) {
      apart += inputs.sides[i] != BOTH;
      found = made && inputs.sides[i] != BOTH && inputs.numbers[i] == made->number ? i : found;
    }
    if (!apart || !made)
      return !apart;
    if (found == MOST_INPUTS)
      continue;
    unsigned side = inputs.sides[found];
    inputs.count--;
    inputs.numbers[found] = inputs.numbers[inputs.count];
    inputs.sides[found] = inputs.sides[inputs.count];
    /* A result that is computed from the earlier one is no other way to it. */
    if (made->number == earlier->number || !add_inputs(&inputs, made, side))
      return false;
  }
}

__attribute__((noinline)) static ctxsan_moment near_formula(const struct state *state,
                                                            const struct made *later) {
  unsigned tries = 2;
  for (const struct made *made = made_within(state, later->same_bits, LATEST); made && tries;
       made = made_within(state, made->same_bits, LATEST))
    if (made->bits == later->bits && made->type == later->type) {
      if (have_same_inputs(state, later, made))
        return made->when;
      tries--;
    }
  return 0;
}

/* ---- Other formulas ------------------------------------------------------------------------- */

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
                                          const struct made *made) {
  if (is_trivial(operation))
    return 0;
  ctxsan_moment earlier = 0;
  if (made->depth > 1 && made->multiplies)
    earlier = exchange(state, mix(mix(made->bits) + made->inputs) + made->type, made->when, false);
  if (!earlier && made_within(state, made->same_bits, LATEST) &&
      (record->credit > -MOST_CREDIT || record->values[OPS] % RETRY == 0 ||
       is_distinctive(made->bits)))
    earlier = near_formula(state, made);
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
  if (state->hurries && --state->burst < -PAUSE)
    state->burst = BURST;
  const struct made *made =
      !state->hurries || state->burst > 0 ? remember(state, operation, now) : NULL;
  /* A loop that runs again counts the same numbers again, and cannot do otherwise. */
  if (operation->op.flags & CTXSAN_OPERATOR_STEP)
    return;
  ctxsan_moment earlier =
      exchange(state, operation->result.number, now, operation->op.flags & CTXSAN_OPERATOR_MATH);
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

static void on_start(struct ctxsan_client *client) {
  (void)client;
  most_values = ctxsan_count_option("max_values");
}

static struct ctxsan_client redundant_compute = {
    .abi = CTXSAN_CLIENT_ABI,
    .flags = CTXSAN_NEEDS_NUMBERS,
    .name = "redundant-compute",
    .help = "Operations whose results have been computed before.",
    .metrics = metrics,
    .row_size = sizeof(struct record),
    .state_size = sizeof(struct state),
    .on_start = on_start,
    .on_thread_end = forget_all,
    .on_resume = forget_all,
    .on_operation = on_operation};
CTXSAN_REGISTER(redundant_compute);
