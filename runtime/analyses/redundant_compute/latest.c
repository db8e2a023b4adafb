#include "analyses/redundant_compute/latest.h"

enum { MOST_INPUTS = 8 };

/* The values that two operations have been traced back to, and which of the two need each. */
enum { LATER = 1, EARLIER = 2, BOTH = 3 };
struct inputs {
  uint64_t numbers[MOST_INPUTS];
  uint8_t sides[MOST_INPUTS];
  unsigned count;
};

static bool add_inputs(struct inputs *inputs, const struct ctx_made *made, unsigned side) {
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
static bool have_same_inputs(const struct ctx_latest *latest, const struct ctx_made *later,
                             const struct ctx_made *earlier) {
  struct inputs inputs = {.count = 0};
  add_inputs(&inputs, later, LATER);
  add_inputs(&inputs, earlier, EARLIER);
  for (uint32_t turn = latest->turn - 1;; turn--) {
    const struct ctx_made *made = ctx_made_within(latest, turn, CTX_LATEST);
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

ctxsan_moment ctx_latest_equal(const struct ctx_latest *latest, const struct ctx_made *later) {
  unsigned tries = 2;
  for (const struct ctx_made *made = ctx_made_within(latest, later->same_bits, CTX_LATEST);
       made && tries; made = ctx_made_within(latest, made->same_bits, CTX_LATEST))
    if (made->bits == later->bits && made->type == later->type) {
      if (have_same_inputs(latest, later, made))
        return made->when;
      tries--;
    }
  return 0;
}
