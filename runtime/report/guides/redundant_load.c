#include "report/guides/accesses.h"

#define DISTANT_LOAD_FACTOR 0.05

static bool scans_string(struct ctx_access a) {
  return ctx_made_by(a, "strlen") || ctx_made_by(a, "strnlen") || ctx_made_by(a, "wcslen") ||
         ctx_made_by(a, "strcat") || ctx_made_by(a, "strncat");
}

/* A loop that reads a table again on its next run is normal, and so are most distant pairs. */
static double weigh(const struct ctx_evidence *e) {
  bool near = e->same_loop && (!e->same_site || e->later.flags & CTX_CONTEXT_INVARIANT);
  bool strong = (e->same_site && scans_string(e->later)) ||
                (near && !(e->later.flags & CTX_CONTEXT_READ_ONLY));
  return (strong ? 1 : DISTANT_LOAD_FACTOR) * ctx_discount(e, e->later);
}

static const char *advise(const struct ctx_evidence *e) {
  static const char distant[] = "The same data is read again unchanged, which is often harmless. "
                                "If the same result is computed from it, keep that result.";
  if (ctx_caution(e))
    return ctx_caution(e);
  if (e->kind == CTX_WASTE_WEAK)
    return "These values barely change between loads. If that precision is enough, reuse what was "
           "computed from them.";
  if (e->same_site && scans_string(e->later))
    return "The same string is scanned again. Measure it once and keep its length.";
  if (*e->later.callee || e->later.flags & CTX_CONTEXT_READ_ONLY || !e->same_loop)
    return distant;
  if (e->same_site && e->later.flags & CTX_CONTEXT_INVARIANT)
    return "A store or a call in the loop might change this value, so it is reloaded. Load it into "
           "a local variable first; that pays most if the loop then vectorises.";
  if (!e->same_site && e->same_frame)
    return "The loop has loaded this value already. If it is always from that address, keep it in "
           "a local variable.";
  return distant;
}

const struct ctx_guide ctx_redundant_load_guide = {
    .analysis = "redundant-load",
    .verb = "loaded",
    .words = {{"wasted", "redundant", "same value loaded here before", "redundant load",
               "loaded in", "loaded again in", "loaded twice in"},
              {"approx", "nearly redundant", "nearly the same value loaded here before",
               "nearly redundant load", "loaded in", "loaded again in", "loaded twice in"}},
    .needs_pair = true,
    .weigh = weigh,
    .advise = advise,
};
