#include "report/guides/accesses.h"

static double weigh(const struct ctx_evidence *e) { return ctx_weigh_store(e, e->earlier); }

static const char *advise_same_site(const struct ctx_evidence *e, const char *object) {
  if (e->carrier == CTX_CARRIER_INNER && e->same_loop)
    return ctx_store_once(e, CTX_SAY(e, ", after the loop at %s", ctx_user_place(e, e->loop)));
  if (e->carrier >= CTX_CARRIER_INNER && e->in_loop)
    return CTX_SAY(e,
                   "Each iteration of the loop at %s overwrites what an earlier one left unread in "
                   "%s. Store it only in the last, or only when it will be read.",
                   ctx_user_place(e, e->row->scope), object);
  if (e->same_loop && e->earlier.pointer)
    return ctx_store_once(e, "");
  if (e->same_loop)
    return CTX_SAY(e,
                   "Each value%s is replaced before it is read. Keep it in a local variable and "
                   "store the last one, or compute it only when it is needed.",
                   ctx_at_object(e, "in"));
  return CTX_SAY(e,
                 "The next call replaces the value%s unread. Store it only when it will be read.",
                 ctx_at_object(e, "in"));
}

/* A store to a line that is in the cache is cheap, but it can keep a loop scalar. */
static const char *advise_overwritten(const struct ctx_evidence *e) {
  const char *cure = ctx_store_once(e, ", adding no branch");
  if (!e->in_loop || e->profile->contexts[e->loop].flags & CTX_CONTEXT_VECTORIZED)
    return cure;
  return CTX_SAY(
      e, "%s That pays most if the loop then vectorises, so give any recurrence its own loop.",
      cure);
}

/* Another store of the same iteration is the killer, as far as the evidence goes. */
static bool is_overwritten_nearby(const struct ctx_evidence *e) {
  return e->kind == CTX_WASTE_PLAIN && !e->same_site && e->same_frame && e->same_loop &&
         e->carrier < CTX_CARRIER_INNER;
}

static const char *advise(const struct ctx_evidence *e) {
  if (ctx_is_partial(e) && is_overwritten_nearby(e))
    return CTX_SAY(e,
                   "In some iterations the store at %s replaces this one. Choose the case first, "
                   "and compute and store only its value. Check that the loop vectorises no less.",
                   ctx_user_place(e, e->row->context));
  if (!ctx_is_curable(e))
    return ctx_caution(e);
  const char *object = ctx_its_object(e, "the memory"), *place = ctx_user_place(e, e->blamed);
  if (e->kind == CTX_WASTE_WEAK)
    return CTX_SAY(
        e,
        "The block is freed before these bytes are read. Write only the part of %s that is used.",
        ctx_its_object(e, "it"));
  if (ctx_clears(e->earlier) && ctx_clears(e->later))
    return CTX_SAY(e,
                   "The zeroing at %s is repeated before anything reads %s. Clear it once, or only "
                   "what was used.",
                   place, object);
  if (ctx_clears(e->earlier))
    return CTX_SAY(e,
                   "Drop the zeroing at %s, since %s is overwritten unread; or clear only what can "
                   "be read first.",
                   place, object);
  if (ctx_copies(e->earlier))
    return CTX_SAY(
        e, "Drop the copy at %s, since %s is overwritten unread; or copy only what will be read.",
        place, object);
  if (*e->earlier.callee)
    return CTX_SAY(e,
                   "What %s writes to %s is overwritten unread. Ask it only for what will be read.",
                   e->earlier.callee, object);
  if (e->same_site)
    return advise_same_site(e, object);
  if (is_overwritten_nearby(e))
    return advise_overwritten(e);
  if (e->earlier.flags & CTX_CONTEXT_CONSTANT)
    return CTX_SAY(
        e, "This initial value%s is replaced before it is read. Store it only where it is needed.",
        ctx_at_object(e, "of"));
  return CTX_SAY(e,
                 "Nothing reads these values%s. If that holds for every input, drop the store and "
                 "the work behind it.",
                 ctx_at_object(e, "of"));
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
