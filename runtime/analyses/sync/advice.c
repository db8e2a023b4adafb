#include "ctxsan/advice.h"

/* Nanoseconds, for a profile that did not time the call: a lock that nobody else wants costs two
 * atomic updates, and a barrier a long wait. */
#define LOCK_TIME 5.0
#define BARRIER_TIME 500.0

#define CAVEAT "That is one run's evidence, not proof: if no input can make it matter, "

static bool is_barrier(const struct ctxsan_evidence *e) {
  return ctxsan_made_by(e->later, "barrier");
}

static double gain(const struct ctxsan_evidence *e) {
  if (ctxsan_time_share(e, e->blamed) > 0)
    return ctxsan_avoidable(e);
  return ctxsan_nanoseconds(e, (double)e->waste * (is_barrier(e) ? BARRIER_TIME : LOCK_TIME)) *
         e->share;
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
