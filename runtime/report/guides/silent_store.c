#include "report/dominant.h"
#include "report/guides/accesses.h"

static double weigh(const struct ctx_evidence *e) { return ctx_weigh_store(e, e->later); }

static const char *advise(const struct ctx_evidence *e) {
  if (!ctx_is_curable(e))
    return ctx_caution(e);
  const char *object = ctx_its_object(e, "the memory"), *place = ctx_user_place(e, e->blamed);
  bool is_carried = e->carrier >= CTX_CARRIER_INNER && e->in_loop;
  const char *loop =
      is_carried ? CTX_SAY(e, "the loop at %s", ctx_user_place(e, e->row->scope)) : "the loop";
  if (e->kind == CTX_WASTE_WEAK)
    return e->same_site
               ? CTX_SAY(e,
                         "The values%s barely change. If that precision is enough, end %s sooner, "
                         "or update only what still moves.",
                         ctx_at_object(e, "in"), loop)
               : CTX_SAY(e, "This store barely changes %s. If that precision is enough, drop it.",
                         object);
  if (ctx_made_by(e->earlier, "calloc"))
    return ctx_clears(e->later)
               ? CTX_SAY(e, "Drop the zeroing at %s, since calloc has zeroed %s already.", place,
                         object)
               : CTX_SAY(
                     e, "calloc has zeroed %s already. Store only what is not zero, or use malloc.",
                     object);
  if (ctx_clears(e->later))
    return CTX_SAY(e,
                   "The zeroing at %s finds %s clear already. Drop it, or clear only the part that "
                   "was used since the last time.",
                   place, object);
  if (ctx_copies(e->later))
    return CTX_SAY(e,
                   "The copy at %s finds these bytes in %s already. Copy once, or only when the "
                   "source changes.",
                   place, object);
  struct ctx_dominant dominant = ctx_dominant_at(e->selection, e->row->context);
  if (dominant.is_zero && dominant.share * e->share >= CTX_MOSTLY && (e->in_loop || is_carried) &&
      !(e->later.flags & CTX_CONTEXT_CONSTANT) && !*e->later.callee)
    return CTX_SAY(e,
                   "Most of these stores put zero over zero%s. If real inputs are as sparse, skip "
                   "the work where its input is zero, with the test outside the inner loop.",
                   ctx_at_object(e, "in"));
  if (!e->same_site && !*e->later.callee && e->same_frame && e->same_loop && !is_carried)
    return ctx_store_once(e, ", adding no branch");
  if (!e->same_site || *e->later.callee || !e->in_loop)
    return CTX_SAY(e,
                   "This value is in %s already. If that is so for every input, drop the later "
                   "store and the work behind it.",
                   object);
  if (e->later.flags & CTX_CONTEXT_CONSTANT)
    return CTX_SAY(e, "The same constant is stored%s again and again. Store it once, before %s.",
                   ctx_at_object(e, "in"), loop);
  return CTX_SAY(e,
                 "The same results are stored%s again. Compute them once, before %s, or when their "
                 "inputs change. If this update adds zero, test for that outside the inner loop.",
                 ctx_at_object(e, "in"), loop);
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
