#include "common/report/dominant.h"
#include "common/report/guides/operations.h"

/* An argument costs one move. At an indirect call it also hints that the call could be direct, and
 * then inlined. */
#define ARGUMENT_COST 0.25
#define INDIRECT_ARGUMENT_COST 4.0

static bool is_indirect(const struct ctx_evidence *e) {
  return !e->profile->contexts[e->row->context].note;
}

static double weigh(const struct ctx_evidence *e) {
  double cost = !ctx_is_argument(e) ? ctx_operation_cost(e)
                : is_indirect(e)    ? INDIRECT_ARGUMENT_COST
                                    : ARGUMENT_COST;
  return e->kind == CTX_WASTE_WEAK ? cost * CTX_WEAK_FACTOR : cost;
}

/* "Argument 2 seldom changes", "Arguments 1, 3 and 4 seldom change" */
static const char *steady_arguments(struct ctx_arena *arena, uint64_t positions) {
  bool is_one = !(positions & (positions - 1));
  const char *text = is_one ? "Argument" : "Arguments";
  for (uint64_t left = positions; left; left &= left - 1)
    text = ctx_arena_format(arena, "%s%s %d", text,
                            left == positions   ? ""
                            : left & (left - 1) ? ","
                                                : " and",
                            __builtin_ctzll(left));
  return ctx_arena_format(arena, "%s seldom change%s", text, is_one ? "s" : "");
}

/* Needs arguments that repeat in a loop. Inlining needs a callee whose source is the user's. */
static const char *advise_call(const struct ctx_evidence *e) {
  uint64_t positions = ctx_dominant_at(e->selection, e->row->context).operands;
  if (!positions || !e->in_loop || e->share < 0.25)
    return NULL;
  const char *steady = steady_arguments(e->arena, positions);
  if (!e->call.context)
    return CTX_SAY(e, "%s. If the callee is pure, keep its result for as long as none changes.",
                   steady);
  if (e->call.is_indirect)
    return ctx_arena_format(e->arena,
                            "%s at this indirect call. Choose the callee outside the loop and call "
                            "it directly, so that it can be inlined.",
                            steady);
  return ctx_arena_format(e->arena,
                          "%s. If the callee is short, inline it; if it is pure, keep its result "
                          "for as long as none changes.",
                          steady);
}

/* Needs results that mostly repeat; and, to be moved out of a loop, a loop. */
static const char *advise(const struct ctx_evidence *e) {
  if (e->kind == CTX_WASTE_WEAK)
    return ctx_is_argument(e) || e->share < CTX_MOSTLY
               ? NULL
               : "These results barely change. If that precision is enough, and they are not the "
                 "steps of a sum, compute some and reuse "
                 "them for their neighbours.";
  if (ctx_is_argument(e))
    return advise_call(e);
  const char *shortcut = ctx_advise_shortcut(e);
  if (shortcut || e->share < CTX_MOSTLY || !e->loop)
    return shortcut;
  return ctx_arena_format(e->arena,
                          "The result of %s seldom changes. If its inputs do not change either, "
                          "compute it outside the loop.",
                          ctx_operation_phrase(e));
}

const struct ctx_guide ctx_redundant_value_guide = {
    .analysis = "redundant-value",
    .verb = "run",
    .words = {{"wasted", "redundant values", "same value here before", "same value as last time",
               "yielded in", "yielded again in", "yielded twice in"},
              {"approx", "nearly redundant values", "nearly the same value here before",
               "nearly the same value as last time", "yielded in", "yielded again in",
               "yielded twice in"}},
    .needs_pair = true,
    .weigh = weigh,
    .advise = advise,
};
