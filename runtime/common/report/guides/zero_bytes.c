#include "common/report/guides/accesses.h"

/* Narrower data pays only when it is too much for the cache, which these counts do not show. */
#define WEIGHT 0.05
#define HALF 0.5

static bool is_in_bulk(const struct ctx_evidence *e) {
  return e->in_loop && e->object->kind != CTXSAN_OBJECT_STACK &&
         !(e->later.flags & CTX_CONTEXT_INVARIANT);
}

static bool is_float(const struct ctx_evidence *e) { return e->later.flags & CTX_CONTEXT_FLOAT; }

/* A zero operand often makes the arithmetic on it needless too. */
static double weigh(const struct ctx_evidence *e) {
  return !is_in_bulk(e) ? WEIGHT * WEIGHT : is_float(e) && e->share >= CTX_MOSTLY ? 1 : WEIGHT;
}

/* Needs an array that is mostly zeros. Skipping them needs work to skip, which a copy lacks. */
static const char *advise(const struct ctx_evidence *e) {
  if (!is_in_bulk(e) || e->share < (is_float(e) ? CTX_MOSTLY : HALF))
    return NULL;
  const char *object = ctx_its_object(e, "this array");
  if (is_float(e) && !(e->later.flags & CTX_CONTEXT_COMPUTED))
    return NULL;
  if (is_float(e))
    return CTX_SAY(e,
                   "Most values loaded from %s are zero. Where a zero changes no result, skip the "
                   "work on it, or store only the others.",
                   object);
  return CTX_SAY(
      e,
      "At least half the bytes loaded from %s are leading zeros. If every value would fit, "
      "a narrower type saves cache.",
      object);
}

const struct ctx_guide ctx_zero_bytes_guide = {
    .analysis = "zero-bytes",
    .verb = "loaded",
    .words = {{"wasted", "zero", "earlier", "loads zeros", "earlier in", "loaded in", "both in"}},
    .weigh = weigh,
    .advise = advise,
};
