#include "common/report/guides/accesses.h"

/* A race is a bug, and so goes before any amount of waste. How often it came about says little. */
#define RACE_SCORE 1e15

static double weigh(const struct ctx_evidence *e) {
  uint64_t races = ctx_evidence_value(e, "races");
  return RACE_SCORE / (double)(races ? races : 1);
}

static bool frees(struct ctx_access access) {
  return ctx_made_by(access, "free") || ctx_made_by(access, "delete") ||
         ctx_made_by(access, "_Zd") || ctx_made_by(access, "realloc") ||
         ctx_made_by(access, "munmap");
}

/* Each cure needs a race between accesses of the kind that it names. */
static const char *advise(const struct ctx_evidence *e) {
  const char *object = ctx_its_object(e, "this memory");
  if (!ctx_evidence_value(e, "races"))
    return "The optimiser may have added this load, and then its value is not used. Build with "
           "-O0 to tell.";
  if (frees(e->later) || frees(e->earlier))
    return CTX_SAY(e,
                   "One thread frees %s while another may still use it. Join that thread first, or "
                   "count references.",
                   object);
  if ((e->later.flags ^ e->earlier.flags) & CTX_CONTEXT_ATOMIC)
    return CTX_SAY(e,
                   "Only one of these accesses to %s is atomic. Make both so, or order them with a "
                   "lock.",
                   object);
  if ((e->later.flags | e->earlier.flags) & CTX_CONTEXT_VOLATILE)
    return CTX_SAY(e, "volatile does not order threads. Make %s atomic, or guard it with a lock.",
                   object);
  return CTX_SAY(e,
                 "Nothing orders these two threads' accesses to %s. Hold one lock around both, "
                 "make it atomic, or give each thread its own.",
                 object);
}

const struct ctx_guide ctx_race_guide = {
    .analysis = "race",
    .words = {{"races", "found", "another thread's access", "data race", "earlier in", "later in",
               "both threads in"}},
    .needs_pair = true,
    .weigh = weigh,
    .advise = advise,
};
