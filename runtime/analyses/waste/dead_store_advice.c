#include "analyses/waste/access_advice.h"

/* Needs a store that overwrites itself. Its last value stays. */
static const char *advise_same_site(const struct ctxsan_evidence *e) {
  if (e->carrier == CTXSAN_CARRIER_INNER && e->same_loop)
    return ctx_store_once(e, ctxsan_say(e, ", after the loop at %s or before it is read",
                                        ctxsan_user_line(e, e->loop)));
  if (e->carrier >= CTXSAN_CARRIER_INNER && e->in_loop)
    return ctxsan_say(
        e,
        "An iteration of the loop at %s overwrites what an earlier one left unread in "
        "%s. Store it only when it will be read.",
        ctxsan_user_line(e, e->row.scope), ctxsan_its_object(e, "the memory"));
  if (e->same_loop && *ctx_or_restrict(e, e->earlier))
    return ctx_store_once(e, ", before it is read");
  if (e->same_loop)
    return ctxsan_say(e,
                      "%s values%s are replaced before they are read. Keep the value in a local "
                      "variable and store the last one, or compute it only when it is needed.",
                      ctx_most(e), ctx_at_object(e, "in"));
  return ctxsan_say(e,
                    "%s values%s are replaced unread the next time that this line runs. Store one "
                    "only when it will be read.",
                    ctx_most(e), ctx_at_object(e, "in"));
}

/* Needs a killer in the same iteration. A store to a line that is
 * in the cache is cheap, but it can keep a loop scalar. */
static const char *advise_overwritten(const struct ctxsan_evidence *e) {
  const char *cure = ctx_store_once(e, ", adding no branch");
  if (ctxsan_facts_at(e, e->loop).flags & CTXSAN_CONTEXT_VECTORIZED)
    return cure;
  return ctxsan_say(
      e, "%s That pays most if the loop then vectorises, so give any recurrence its own loop.",
      cure);
}

/* Another store of the same iteration is the killer, as far as the evidence goes. */
static bool is_overwritten_nearby(const struct ctxsan_evidence *e) {
  return e->kind == CTXSAN_WASTE_PLAIN && !e->same_site && e->same_frame && e->same_loop &&
         e->carrier < CTXSAN_CARRIER_INNER;
}

/* A function such as fgets does more than store, so the call stays. */
static bool is_side_effect(const struct ctxsan_evidence *e) {
  return *e->earlier.callee && !ctx_store_noun(e->earlier);
}

static const char *fate(const struct ctxsan_evidence *e) {
  return e->kind == CTXSAN_WASTE_WEAK ? "freed" : "overwritten";
}

/* Needs a site that is all waste, and whose values no later store builds on. */
static const char *advise_removal(const struct ctxsan_evidence *e) {
  const char *noun = ctx_store_noun(e->earlier);
  const char *cure =
      noun ? ctxsan_say(e, "Drop the %s at %s, since %s is %s unread.", noun,
                        ctxsan_user_line(e, e->blamed), ctxsan_its_object(e, "the memory"), fate(e))
           : ctxsan_say(e,
                        "Nothing reads these values%s. Drop the store, and the work that only it "
                        "needs.",
                        ctx_at_object(e, "of"));
  return ctxsan_say(e,
                    "%s First check that no other input or error path reads it, nor code that the "
                    "optimiser handed the value directly.",
                    cure);
}

/* Needs a path that is mostly waste. Each cure leaves the stores that are read. */
static const char *advise_storing_less(const struct ctxsan_evidence *e) {
  const char *noun = ctx_store_noun(e->earlier), *place = ctxsan_user_line(e, e->blamed);
  const char *library = ctx_advise_library(e, e->earlier);
  if (library)
    return library;
  if (is_side_effect(e))
    return ctxsan_say(
        e,
        "%s of what %s writes to %s is %s unread. If it can be asked for less, ask only "
        "for what will be read.",
        ctx_most(e), e->earlier.callee, ctxsan_its_object(e, "the memory"), fate(e));
  if (e->kind == CTXSAN_WASTE_WEAK)
    return ctxsan_say(e,
                      "%s of these bytes are freed unread. Write only the part of %s that is used.",
                      ctx_most(e), ctxsan_its_object(e, "the block"));
  if (ctx_clears(e->earlier) && e->same_site)
    return ctxsan_say(
        e,
        "%s of the zeroing at %s is repeated unread. Clear only the part of %s that is "
        "used.",
        ctx_most(e), place, ctxsan_its_object(e, "the memory"));
  if (is_overwritten_nearby(e) && !*e->earlier.callee)
    return advise_overwritten(e);
  if (e->site.near_killer && !e->same_site)
    return ctxsan_say(
        e,
        "No load comes between this store and the one at %s, though the source may use "
        "the value, as `+=` does. Keep it in a local variable until it is final, or "
        "other code can read it.",
        ctxsan_user_line(e, e->site.near_killer));
  if (noun)
    return ctxsan_say(
        e,
        "%s of the %s at %s is overwritten unread. Limit it to the part of %s that can "
        "be read first.",
        ctx_most(e), noun, place, ctxsan_its_object(e, "the memory"));
  if (e->same_site)
    return advise_same_site(e);
  return ctxsan_say(
      e,
      "%s of these values%s are replaced unread, as at %s. Store one only in the cases "
      "that can read it.",
      ctx_most(e), ctx_at_object(e, "of"), ctxsan_user_line(e, e->row.context));
}

/* Needs a killer that replaces the value in some iterations, and does not build on it. */
static bool can_choose_first(const struct ctxsan_evidence *e) {
  return ctx_is_partial(e) && is_overwritten_nearby(e) && !(e->later.flags & CTXSAN_CONTEXT_UPDATE);
}

/* A dead store's time has that of the instructions that feed only it. */
static double gain(const struct ctxsan_evidence *e) {
  return can_choose_first(e) ? e->time : ctx_store_gain(e, e->earlier);
}

#define NEEDED "is read, or never overwritten"

static const char *with_reader(const struct ctxsan_evidence *e, const char *advice) {
  if (!advice || !e->reader || !(e->site.needed_share > 0) || ctx_is_deliberate(e))
    return advice;
  return ctxsan_say(e, "%s This data is read most at %s.", advice, ctxsan_user_line(e, e->reader));
}

static const char *advise(const struct ctxsan_evidence *e) {
  /* The source may read a value for which the optimiser left no load. */
  bool may_be_used = e->site.near_killer || e->site.flags & CTXSAN_CONTEXT_UPDATE;
  if (e->site.is_all_wasted && !may_be_used && !ctx_is_deliberate(e) && !is_side_effect(e))
    return advise_removal(e);
  const char *cure = NULL;
  if (ctx_is_curable(e))
    cure = advise_storing_less(e);
  else if (can_choose_first(e))
    cure =
        ctxsan_say(e,
                   "In some iterations the store at %s replaces this one. Choose the case first, "
                   "and compute and store only its value. Check that the loop vectorises no less.",
                   ctxsan_user_line(e, e->row.context));
  return with_reader(e, cure ? ctxsan_with_needed_part(e, cure, NEEDED) : ctx_caution(e, NEEDED));
}

const struct ctxsan_advisor ctx_dead_store_advisor = {
    .verb = "stored",
    .words = {{"wasted", "dead", "dead store", "overwritten here", "stored in", "overwritten in",
               "stored twice in"},
              {"unread", "freed unread", "never read", "freed here", "stored in", "freed in",
               "both in"}},
    .needs_pair = true,
    .is_weak_exact = true,
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
};
