#include "ctxsan/advice.h"
#include "common/model/predictor.h"

/* A jump that is wrong less often than this is about as predictable as it can be made. */
#define RARELY 0.05

/* The cure costs something on every run of the jump, so it pays as mispredictions near a half. */
static double gain(const struct ctxsan_evidence *e) {
  return ctxsan_stall(e, "mispredicted", CTX_MISPREDICTION_CYCLES) *
         (e->share < 0.5 ? 2 * e->share : 1);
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
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
};
