#include "ctxsan/advice.h"

/* Equal neighbours are common, and pay only where one site meets little else. */
#define RARELY_PAYS 0.05
#define REUSED_PART 0.5 /* Of the loop's time. */

static bool is_a_sweep(const struct ctxsan_evidence *e) {
  return e->in_loop && e->share >= CTXSAN_MOSTLY && !*e->later.callee;
}

static double gain(const struct ctxsan_evidence *e) {
  return is_a_sweep(e) && e->loop_time > 0 ? REUSED_PART * e->loop_time * e->share
                                           : RARELY_PAYS * ctxsan_avoidable(e);
}

/* Needs a loop that meets little but one value, and does more with it than copy it. */
static const char *advise(const struct ctxsan_evidence *e) {
  if (!is_a_sweep(e) || !(e->later.flags & CTXSAN_CONTEXT_COMPUTED))
    return NULL;
  const char *object = ctxsan_its_object(e, "this array");
  if (e->kind == CTXSAN_WASTE_WEAK)
    return ctxsan_say(
        e,
        "Successive values from %s barely differ. If that precision is enough, compute "
        "from one and reuse the result for its neighbours.",
        object);
  return ctxsan_say(
      e,
      "Successive loads from %s mostly see one value. Reuse what was computed from it, or "
      "keep only the other values; if this searches for empty slots, the table is too sparse.",
      object);
}

const struct ctxsan_advisor ctx_spatial_load_advisor = {
    .verb = "loaded",
    .words = {{"wasted", "repeated", "same value loaded here from elsewhere", "repeats a value",
               "loaded in", "repeated in", "both loaded in"},
              {"approx", "nearly repeated", "nearly the same value loaded here from elsewhere",
               "nearly repeats a value", "loaded in", "repeated in", "both loaded in"}},
    .needs_pair = true,
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
};
