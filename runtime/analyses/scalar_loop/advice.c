/* advice.c: the way out of each obstacle to vectorising, and what taking them all saves. */
#include "ctxsan/advice.h"

/* Each run tests its arrays for overlap, and ends with a few scalar iterations. */
#define SCALAR_ITERATIONS 4.0
#define RUN_NANOSECONDS 1.5

/* Vectors wait for memory sooner than scalars do, and the model of time knows nothing of that. */
#define REACHED_PART 0.75

static double gain(const struct ctxsan_evidence *e) {
  double runs = (double)ctxsan_count(e, "runs");
  double left =
      ctxsan_nanoseconds(e, (double)ctxsan_count(e, "vector_time") + RUN_NANOSECONDS * runs);
  return REACHED_PART * (e->loop_time * (1 - SCALAR_ITERATIONS * runs / (double)e->waste) - left);
}

/* In the order of enum ctxsan_obstacle, so the first that applies is about the row's line. Each
 * states what one run cannot show. */
static const struct {
  const char *metric, *reason, *cure;
} obstacles[] = {
    {"call", "it calls a short function that only computes a result",
     "Let the compiler inline that: define it as static inline where the loop can see it, with no "
     "noinline."},
    {"errno", "sqrt may set errno",
     "If nothing reads errno after it, build with -fno-math-errno, which changes no result."},
    {"conditional_store", "it stores under a condition",
     "If all those elements exist, may be written, and are used by no other thread, load every "
     "operand into a local variable and always store: `old = a[i]; a[i] = test ? value : old`."},
    {"conditional_load", "it loads under a condition",
     "If the element always exists and no other thread writes it, load it first and choose with no "
     "`if`: `value = a[i]; sum += test ? value : 0`."},
    {"reload", "a store might change its bound or an array's address, so it reloads that",
     "The run showed no sign of such an overlap. If there can be none, copy the bound and the "
     "pointers to local variables before the loop, or mark the pointers restrict."},
    {"accumulator", "it stores to one address in each iteration, in case an array overlaps that",
     "If none can, keep the value in a local variable and store it after the loop."},
    {"order", "a floating-point sum or product must keep its order",
     "If it may round differently, keep several partial results, or put `#pragma clang fp "
     "reassociate(on)` first in the loop's body."},
    {"overlap", "its test for overlapping arrays fails",
     "If it works in place, give that case a loop with one pointer. If no iteration touches an "
     "element that another stores, put `#pragma clang loop vectorize(assume_safety)` before it."},
};

static const char *advise(const struct ctxsan_evidence *e) {
  const char *text = NULL;
  for (size_t i = 0; i < sizeof obstacles / sizeof *obstacles; i++) {
    if (!ctxsan_count(e, obstacles[i].metric))
      continue;
    const char *start = text ? ctxsan_say(e, "%s Also,", text)
                        : ctxsan_facts_at(e, e->loop).flags & CTXSAN_CONTEXT_VECTORIZED
                            ? "The vectorised loop still takes one element at a time, because"
                            : "The loop does not vectorise, because";
    text = ctxsan_say(e, "%s %s. %s", start, obstacles[i].reason, obstacles[i].cure);
  }
  return text;
}

const struct ctxsan_advisor ctx_scalar_loop_advisor = {
    .verb = "run",
    .words = {{"wasted", "scalar iterations", "this loop", "keeps the loop scalar", "loop in",
               "held back in", "loop in"}},
    .gain = gain,
    .advise = advise,
};
