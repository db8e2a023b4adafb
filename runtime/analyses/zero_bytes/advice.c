#include "ctxsan/advice.h"

/* Narrower data pays only when it is too much for the cache, which these counts do not show. */
#define NARROWED_FACTOR 0.1
#define HALF 0.5

static bool is_in_bulk(const struct ctxsan_evidence *e) {
  return e->in_loop && ctxsan_object_facts(e, e->row.object).kind != CTXSAN_OBJECT_STACK &&
         !(e->later.flags & CTXSAN_CONTEXT_INVARIANT);
}

static bool is_float(const struct ctxsan_evidence *e) {
  return e->later.flags & CTXSAN_CONTEXT_FLOAT;
}

/* A zero operand often makes the arithmetic on it needless too. */
static double gain(const struct ctxsan_evidence *e) {
  if (is_in_bulk(e) && is_float(e) && e->share >= CTXSAN_MOSTLY && e->loop_time > 0)
    return HALF * e->loop_time * e->share;
  return ctxsan_avoidable(e) * NARROWED_FACTOR * (is_in_bulk(e) ? 1 : NARROWED_FACTOR);
}

/* Needs an array that is mostly zeros. Skipping them needs work to skip, which a copy lacks. */
static const char *advise(const struct ctxsan_evidence *e) {
  if (!is_in_bulk(e) || e->share < (is_float(e) ? CTXSAN_MOSTLY : HALF))
    return NULL;
  const char *object = ctxsan_its_object(e, "this array");
  if (is_float(e) && !(e->later.flags & CTXSAN_CONTEXT_COMPUTED))
    return NULL;
  if (is_float(e))
    return ctxsan_say(
        e,
        "Most values loaded from %s are zero. Where a zero changes no result, skip the "
        "work on it, or store only the others.",
        object);
  return ctxsan_say(
      e,
      "At least half the bytes loaded from %s are leading zeros. If every value would fit, "
      "a narrower type saves cache.",
      object);
}

const struct ctxsan_advisor ctx_zero_bytes_advisor = {
    .verb = "loaded",
    .words = {{"wasted", "zero", "earlier", "loads zeros", "earlier in", "loaded in", "both in"}},
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
};
