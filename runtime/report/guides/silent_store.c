#include "report/guides/accesses.h"

static double weigh(const struct ctx_evidence *e) {
  return CTX_STORE_WEIGHT * ctx_discount(e, e->later);
}

static const char *advise(const struct ctx_evidence *e) {
  if (ctx_caution(e))
    return ctx_caution(e);
  if (e->kind == CTX_WASTE_WEAK)
    return e->same_site
               ? "These values barely change. If that precision is enough, stop iterating "
                 "sooner, or update only what still moves."
               : "This store barely changes the value. If that precision is enough, drop it.";
  if (ctx_made_by(e->earlier, "calloc"))
    return "calloc has zeroed this memory already. Store only what is not zero, or use malloc.";
  if (ctx_clears(e->later))
    return "The memory is clear already. Clear only the part that was used since the last time.";
  if (ctx_copies(e->later))
    return "The destination holds these bytes already. Copy once, or only when the source changes.";
  if (!e->same_site && !*e->later.callee && e->same_frame && e->same_loop)
    return ctx_store_once;
  if (!e->same_site || *e->later.callee || !e->in_loop)
    return "The memory holds this value already. If that is so for every input, drop the later "
           "store and the work behind it.";
  if (e->later.flags & CTX_CONTEXT_CONSTANT)
    return "The same constant is stored again and again. Store it once, before the loop.";
  return "The same results are stored again. Compute them once, or when their inputs change.";
}

const struct ctx_guide ctx_silent_store_guide = {
    .analysis = "silent-store",
    .verb = "stored",
    .words = {{"wasted", "silent", "same value stored here before", "silent store", "stored in",
               "stored again in", "stored twice in"},
              {"approx", "nearly silent", "nearly the same value stored here before",
               "nearly silent store", "stored in", "stored again in", "stored twice in"}},
    .needs_pair = true,
    .weigh = weigh,
    .advise = advise,
};
