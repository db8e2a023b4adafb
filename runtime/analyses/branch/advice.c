#include "ctxsan/advice.h"
#include "common/model/predictor.h"

/* A lost cycle against a repeated load's byte. */
#define CYCLE_WEIGHT 2.0

/* A jump that is wrong less often than this is about as predictable as it can be made. */
#define RARELY 0.05

/* No jump is wrong much more than half the time, so a share of a half counts in full. */
static double gain(const struct ctxsan_evidence *e) {
  return ctxsan_avoidable(e) * 2 * CYCLE_WEIGHT * CTX_MISPREDICTION_CYCLES;
}

/* Needs a jump that is often mispredicted. */
static const char *advise(const struct ctxsan_evidence *e) {
  if (e->share < RARELY || !ctxsan_count(e, "mispredicted"))
    return NULL;
  if (ctxsan_count(e, "indirect"))
    return "The destination follows no short pattern. Group the work by kind, so that each "
           "destination comes many times in a row; or look the result up in a table.";
  return "The condition follows no short pattern. Sort or partition the data by it; or, if both "
         "sides are cheap and safe to run, compute both and select one without a jump. If it ends "
         "a short loop, fix the trip count.";
}

const struct ctxsan_advisor ctx_branch_advisor = {
    .words = {{"mispredicted", "mispredicted", "one destination", "mispredicted", "jumps to",
               "jumps from", "jumps within"}},
    .gain = gain,
    .advise = advise,
};
