#include "report/guides/accesses.h"

static double weigh(const struct ctx_evidence *e) {
  return CTX_STORE_WEIGHT * ctx_discount(e, e->earlier);
}

static const char *advise(const struct ctx_evidence *e) {
  if (ctx_caution(e))
    return ctx_caution(e);
  if (e->kind == CTX_WASTE_WEAK)
    return "The block is freed before these bytes are read. Write only the part that is used.";
  if (ctx_clears(e->earlier) && ctx_clears(e->later))
    return "The memory is cleared again before it is read. Clear it once, or only what was used.";
  if (ctx_clears(e->earlier))
    return "The memory is cleared, then overwritten unread. Drop the clearing, or clear only what "
           "can be read first.";
  if (ctx_copies(e->earlier))
    return "The copy is overwritten unread. Copy only what will be read, or pass a pointer.";
  if (*e->earlier.callee)
    return "What this call writes is overwritten unread. Ask it only for what will be read.";
  if (e->same_site && e->same_loop)
    return "Each value is replaced before it is read. Keep it in a local variable and store the "
           "last one, or compute it only when it is needed.";
  if (e->same_site)
    return "The next call replaces this value unread. Store it only when it will be read.";
  if (e->same_frame && e->same_loop)
    return ctx_store_once;
  if (e->earlier.flags & CTX_CONTEXT_CONSTANT)
    return "This initial value is replaced before it is read. Store it only where it is needed.";
  return "Nothing reads these values. If that holds for every input, drop the store and the work "
         "behind it.";
}

const struct ctx_guide ctx_dead_store_guide = {
    .analysis = "dead-store",
    .verb = "stored",
    .words = {{"wasted", "dead", "dead store", "overwritten here", "stored in", "overwritten in",
               "stored twice in"},
              {"unread", "freed unread", "never read", "freed here", "stored in", "freed in",
               "both in"}},
    .needs_pair = true,
    .weigh = weigh,
    .advise = advise,
};
