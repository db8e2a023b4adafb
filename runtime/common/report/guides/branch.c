#include "common/model/predictor.h"
#include "common/report/guides.h"

/* As in cache.c: a lost cycle against a repeated load's byte. */
#define CYCLE_WEIGHT 2.0

/* A jump that is wrong less often than this is about as predictable as it can be made. */
#define RARELY 0.05

/* No jump is wrong much more than half the time, so a share of a half counts in full. */
static double weigh(const struct ctx_evidence *e) {
  (void)e;
  return 2 * CYCLE_WEIGHT * CTX_MISPREDICTION_CYCLES;
}

/* Needs a jump that is often mispredicted. */
static const char *advise(const struct ctx_evidence *e) {
  if (e->share < RARELY || !ctx_evidence_value(e, "mispredicted"))
    return NULL;
  if (ctx_evidence_value(e, "indirect"))
    return "The destination follows no short pattern. Group the work by kind, so that each "
           "destination comes many times in a row; or look the result up in a table.";
  return "The condition follows no short pattern. Sort or partition the data by it; or, if both "
         "sides are cheap and safe to run, compute both and select one without a jump. If it ends "
         "a short loop, fix the trip count.";
}

const struct ctx_guide ctx_branch_guide = {
    .analysis = "branch",
    .words = {{"mispredicted", "mispredicted", "one destination", "mispredicted", "jumps to",
               "jumps from", "jumps within"}},
    .weigh = weigh,
    .advise = advise,
};
