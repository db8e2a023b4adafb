#include "analyses/shared/operation_advice.h"

/* An argument costs one move, in nanoseconds. At an indirect call it also hints that the call could
 * be direct, and then inlined. */
#define ARGUMENT_TIME 0.02
#define INDIRECT_ARGUMENT_TIME 0.25

static bool is_indirect(const struct ctxsan_evidence *e) {
  return !*ctxsan_facts_at(e, e->row.context).note;
}

static double gain(const struct ctxsan_evidence *e) {
  if (!ctx_is_argument(e))
    return ctx_operation_gain(e);
  return ctx_gain_at(e, is_indirect(e) ? INDIRECT_ARGUMENT_TIME : ARGUMENT_TIME);
}

/* "Argument 2 seldom changes", "Arguments 1, 3 and 4 seldom change" */
static const char *steady_arguments(const struct ctxsan_evidence *e, uint64_t positions) {
  bool is_one = !(positions & (positions - 1));
  const char *text = is_one ? "Argument" : "Arguments";
  for (uint64_t left = positions; left; left &= left - 1)
    text = ctxsan_say(e, "%s%s %d", text,
                      left == positions   ? ""
                      : left & (left - 1) ? ","
                                          : " and",
                      __builtin_ctzll(left));
  return ctxsan_say(e, "%s seldom change%s", text, is_one ? "s" : "");
}

/* Needs arguments that repeat in a loop. Inlining needs a callee whose source is the user's. */
static const char *advise_call(const struct ctxsan_evidence *e) {
  uint64_t positions = ctxsan_dominant_value(e).operands;
  if (!positions || !e->in_loop || e->share < 0.25)
    return NULL;
  const char *steady = steady_arguments(e, positions);
  if (!e->call.context)
    return ctxsan_say(e, "%s. If the callee is pure, keep its result for as long as none changes.",
                      steady);
  if (e->call.is_indirect)
    return ctxsan_say(e,
                      "%s at this indirect call. Choose the callee outside the loop and call "
                      "it directly, so that it can be inlined.",
                      steady);
  return ctxsan_say(e,
                    "%s. If the callee is short, inline it; if it is pure, keep its result "
                    "for as long as none changes.",
                    steady);
}

/* Needs results that mostly repeat; and, to be moved out of a loop, a loop. */
static const char *advise(const struct ctxsan_evidence *e) {
  if (e->kind == CTXSAN_WASTE_WEAK)
    return ctx_is_argument(e) || e->share < CTXSAN_MOSTLY
               ? NULL
               : "These results barely change. If that precision is enough, and they are not the "
                 "steps of a sum, compute some and reuse "
                 "them for their neighbours.";
  if (ctx_is_argument(e))
    return advise_call(e);
  const char *shortcut = ctx_advise_shortcut(e);
  if (shortcut || e->share < CTXSAN_MOSTLY || !e->loop)
    return shortcut;
  return ctxsan_say(e,
                    "The result of %s seldom changes. If its inputs do not change either, "
                    "compute it outside the loop.",
                    ctx_operation_phrase(e));
}

const struct ctxsan_advisor ctx_redundant_value_advisor = {
    .verb = "run",
    .words = {{"wasted", "redundant values", "same value here before", "same value as last time",
               "yielded in", "yielded again in", "yielded twice in"},
              {"approx", "nearly redundant values", "nearly the same value here before",
               "nearly the same value as last time", "yielded in", "yielded again in",
               "yielded twice in"}},
    .needs_pair = true,
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
};
