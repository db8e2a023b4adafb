#include "report/guides/accesses.h"

/* In loads: a lock that nobody else wants costs two atomic updates, and a barrier a long wait. */
#define LOCK_WEIGHT 40.0
#define BARRIER_WEIGHT 1000.0

#define CAVEAT "That is one run's evidence, not proof: if no input can make it matter, "

static bool is_barrier(const struct ctx_evidence *e) { return ctx_made_by(e->later, "barrier"); }

static double weigh(const struct ctx_evidence *e) {
  return is_barrier(e) ? BARRIER_WEIGHT : LOCK_WEIGHT;
}

static const char *advise(const struct ctx_evidence *e) {
  if (e->share < 1)
    return "Only some of these ordered communication between threads. " CAVEAT
           "skip it where it is not needed.";
  if (is_barrier(e))
    return ctx_made_by(e->later, "__kmpc")
               ? "No communication between threads needed this barrier. " CAVEAT
                 "remove it, or add nowait to the construct that implies it."
               : "No communication between threads needed this barrier. " CAVEAT "remove it.";
  return "No communication between threads needed this lock. " CAVEAT
         "remove it, or take it once outside the loop.";
}

const struct ctx_guide ctx_sync_guide = {
    .analysis = "sync",
    .words = {{"wasted", "needless", NULL, "ordered nothing in this run", NULL, "called in", NULL}},
    .weigh = weigh,
    .advise = advise,
};
