#include "ctxsan/advice.h"

/* In loads: a lock that nobody else wants costs two atomic updates, and a barrier a long wait. */
#define LOCK_WEIGHT 40.0
#define BARRIER_WEIGHT 1000.0

#define CAVEAT "That is one run's evidence, not proof: if no input can make it matter, "

static bool is_barrier(const struct ctxsan_evidence *e) {
  return ctxsan_made_by(e->later, "barrier");
}

static double gain(const struct ctxsan_evidence *e) {
  return ctxsan_avoidable(e) * (is_barrier(e) ? BARRIER_WEIGHT : LOCK_WEIGHT);
}

/* Removal needs a site that ordered nothing, for any caller or thread. */
static const char *advise(const struct ctxsan_evidence *e) {
  if (!e->site.is_all_wasted)
    return ctxsan_with_needed_part(e,
                                   "Some of these ordered no communication between threads. " CAVEAT
                                   "synchronise only in the other cases.",
                                   "ordered some");
  if (is_barrier(e))
    return ctxsan_made_by(e->later, "__kmpc")
               ? "No communication between threads needed this barrier. " CAVEAT
                 "remove it, or add nowait to the construct that implies it."
               : "No communication between threads needed this barrier. " CAVEAT "remove it.";
  return "No communication between threads needed this lock. " CAVEAT
         "remove it, or take it once outside the loop.";
}

const struct ctxsan_advisor ctx_sync_advisor = {
    .words = {{"wasted", "needless", "earlier", "ordered nothing in this run", "earlier in",
               "called in", "both in"}},
    .gain = gain,
    .advise = advise,
};
