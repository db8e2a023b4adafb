#include "analyses/shared/operation_advice.h"

#include <string.h>

/* Nanoseconds. */
#define MATH_COST 10.0
#define DIVISION_COST 1.5
#define FLOAT_COST 0.14
#define INTEGER_COST 0.05
#define APPROXIMATE_FACTOR 0.25
#define LANE_FACTOR 0.4

bool ctx_is_argument(const struct ctxsan_evidence *e) {
  return e->later.flags & CTXSAN_CONTEXT_ARGUMENT;
}

static bool is_slow(const struct ctxsan_evidence *e) {
  return e->later.flags & CTXSAN_CONTEXT_SLOW;
}

static bool is_math(const struct ctxsan_evidence *e) {
  return is_slow(e) && *e->later.callee && !strstr(e->later.callee, "sqrt");
}

/* About what one run of the operation takes. */
static double cost_of(const struct ctxsan_evidence *e) {
  if (is_math(e))
    return MATH_COST;
  double cost = is_slow(e)                              ? DIVISION_COST
                : e->later.flags & CTXSAN_CONTEXT_FLOAT ? FLOAT_COST
                                                        : INTEGER_COST;
  return e->later.flags & CTXSAN_CONTEXT_VECTOR ? cost * LANE_FACTOR : cost;
}

double ctx_gain_at(const struct ctxsan_evidence *e, double nanoseconds) {
  return ctxsan_nanoseconds(e, (double)e->waste * nanoseconds) * e->share *
         (e->kind == CTXSAN_WASTE_WEAK ? APPROXIMATE_FACTOR : 1);
}

double ctx_operation_gain(const struct ctxsan_evidence *e) {
  return is_math(e) && ctxsan_time_share(e, e->blamed) > 0 ? ctxsan_avoidable(e)
                                                           : ctx_gain_at(e, cost_of(e));
}

const char *ctx_operation_phrase(const struct ctxsan_evidence *e) {
  return *e->later.callee ? e->later.callee : is_slow(e) ? "this division" : "this operation";
}

/* Needs one value of an operand in most runs of the operation. */
const char *ctx_advise_shortcut(const struct ctxsan_evidence *e) {
  struct ctxsan_dominant dominant = ctxsan_dominant_value(e);
  if (dominant.share * e->share < CTXSAN_MOSTLY)
    return NULL;
  if (dominant.is_zero && dominant.operand && e->later.flags & CTXSAN_CONTEXT_FLOAT && !is_slow(e))
    return "This operand is mostly zero. If that holds for real inputs, test for it outside the "
           "inner loop and skip the work.";
  if (!is_slow(e) || !dominant.operand || dominant.share * e->share > 0.99)
    return NULL;
  return ctxsan_say(e, "The %s is mostly %s. Keep the result of %s for that value.",
                    dominant.is_argument ? "argument" : "operand", dominant.text,
                    ctx_operation_phrase(e));
}

#define NEEDED "has new inputs"

/* Needs an operation that is slow, or mostly repeated. */
const char *ctx_advise_reuse(const struct ctxsan_evidence *e) {
  const char *shortcut = ctx_advise_shortcut(e);
  if (shortcut)
    return shortcut;
  if (!is_slow(e) && e->share < CTXSAN_MOSTLY)
    return NULL;
  if (!e->same_site)
    return ctxsan_with_needed_part(
        e,
        ctxsan_say(e,
                   "The result of %s was computed already, at %s in %s. Where the inputs are the "
                   "same, pass it on from there.",
                   ctx_operation_phrase(e), ctxsan_line(e, e->row.earlier),
                   ctxsan_function_name(e, e->row.earlier)),
        NEEDED);
  if (!is_slow(e))
    return "The same inputs are worked on again. One operation is cheaper than a look-up, so this "
           "pays only if a whole loop or call can be skipped.";
  const char *cure =
      ctxsan_say(e,
                 "The inputs of %s repeat. If a loop does not change them, move it out "
                 "of that loop; or keep its results by input.",
                 ctx_operation_phrase(e));
  return 1 - e->site.needed_share >= CTXSAN_MOSTLY ? cure
                                                   : ctxsan_with_needed_part(e, cure, NEEDED);
}
