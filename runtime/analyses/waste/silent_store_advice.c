#include "analyses/waste/access_advice.h"

/* Unlike a dead store, a silent one needs some work to tell that it can go. */
#define TESTED_FACTOR 0.7
#define APPROXIMATE_FACTOR 0.1

static double gain(const struct ctxsan_evidence *e) {
  return ctx_store_gain(e, e->later) *
         (e->kind == CTXSAN_WASTE_WEAK ? APPROXIMATE_FACTOR : TESTED_FACTOR);
}

static bool is_carried(const struct ctxsan_evidence *e) {
  return e->carrier >= CTXSAN_CARRIER_INNER && e->in_loop;
}

/* A function such as fgets does more than store, so the call stays. */
static bool is_side_effect(const struct ctxsan_evidence *e) {
  return *e->later.callee && !ctx_store_noun(e->later);
}

/* Needs results that are computed afresh. The steps of a long sum are small too, and all count. */
static const char *advise_approximate(const struct ctxsan_evidence *e) {
  if (!e->same_site || !(e->later.flags & CTXSAN_CONTEXT_COMPUTED) ||
      e->site.flags & CTXSAN_CONTEXT_UPDATE)
    return NULL;
  return ctxsan_say(
      e,
      "The values%s barely change, but small changes can add up. If they are converging "
      "and that precision is enough, update only what still moves.",
      ctx_at_object(e, "in"));
}

/* Needs a site that is all waste. Its partner may be dead too, and only one of them can go. */
static const char *advise_removal(const struct ctxsan_evidence *e) {
  const char *noun = ctx_store_noun(e->later), *object = ctxsan_its_object(e, "the memory");
  const char *cure = ctxsan_say(e, "Drop the %s at %s, since", noun ? noun : "store",
                                ctxsan_user_line(e, e->blamed));
  if (ctxsan_made_by(e->earlier, "calloc"))
    return ctxsan_say(e,
                      "%s calloc has zeroed %s already. First check that this is so for every "
                      "input.",
                      cure, object);
  return ctxsan_say(
      e,
      "%s %s holds the same already. First check that this is so for every input and "
      "error path, and that the optimiser took out no other store before it. Keep the "
      "store that put the value there.",
      cure, object);
}

/* Needs a call that fills or copies, or a store of constant zero. */
static const char *advise_bulk(const struct ctxsan_evidence *e) {
  const char *object = ctxsan_its_object(e, "the memory");
  const char *start = ctxsan_say(e, "%s of the %s at %s finds", ctx_most(e),
                                 ctx_store_noun(e->later), ctxsan_user_line(e, e->blamed));
  if (ctx_copies(e->later))
    return ctxsan_say(e, "%s these bytes in %s already. Copy only when either side has changed.",
                      start, object);
  if (ctxsan_made_by(e->earlier, "calloc"))
    return ctxsan_say(e, "%s %s as calloc left it. Clear only what has been written since.", start,
                      object);
  return ctxsan_say(e,
                    "%s %s %s already. Limit it to the part that has changed since the last time.",
                    start, object, ctx_clears(e->later) ? "clear" : "filled");
}

/* Needs arithmetic behind the store: a plain copy of zeros has no work to skip. */
static bool is_sparse(const struct ctxsan_evidence *e) {
  struct ctxsan_dominant dominant = ctxsan_dominant_value(e);
  return dominant.is_zero && dominant.share * e->share >= CTXSAN_MOSTLY && e->in_loop &&
         e->later.flags & CTXSAN_CONTEXT_COMPUTED;
}

/* Needs a path that is mostly waste. Each cure leaves the stores that change something. */
static const char *advise_storing_less(const struct ctxsan_evidence *e) {
  const char *object = ctxsan_its_object(e, "the memory"), *in_object = ctx_at_object(e, "in");
  const char *library = ctx_advise_library(e, e->later);
  if (library)
    return library;
  if (is_side_effect(e))
    return ctxsan_say(e,
                      "%s of what %s writes is in %s already. If its input is the same each time, "
                      "keep the result.",
                      ctx_most(e), e->later.callee, object);
  if (ctx_store_noun(e->later))
    return advise_bulk(e);
  if (!e->same_site && e->same_frame && e->same_loop && !is_carried(e))
    return ctx_store_once(e, ", adding no branch");
  if (e->later.flags & CTXSAN_CONTEXT_UPDATE && e->in_loop)
    return ctxsan_say(e,
                      "%s of these updates leave %s as it was, as adding zero does. If one test "
                      "outside the inner loop can tell, skip the work in that case.",
                      ctx_most(e), object);
  if (is_sparse(e))
    return ctxsan_say(e,
                      "%s of these stores put zero over zero%s. If real inputs are as sparse, work "
                      "only on the places that are, or were, not zero.",
                      ctx_most(e), in_object);
  if (!e->same_site || !e->in_loop)
    return ctxsan_say(
        e, "%s of these values are in %s already. Store only in the cases that change it.",
        ctx_most(e), object);
  const char *again =
      is_carried(e) ? ctxsan_say(e, "again by the loop at %s", ctxsan_user_line(e, e->row.scope))
                    : "again";
  if (e->later.flags & CTXSAN_CONTEXT_CONSTANT)
    return ctxsan_say(
        e,
        "The same constant is stored%s %s. Store it the first time, and then only where "
        "something has changed it.",
        in_object, again);
  if (e->later.flags & CTXSAN_CONTEXT_COMPUTED)
    return ctxsan_say(e,
                      "The same results are stored%s %s. If their inputs are the same too, compute "
                      "them only when those change.",
                      in_object, again);
  return ctxsan_say(
      e, "The same values are stored%s %s. Store them only when either side has changed.",
      in_object, again);
}

#define NEEDED "stores something new"

static const char *advise(const struct ctxsan_evidence *e) {
  if (e->kind == CTXSAN_WASTE_WEAK)
    return ctx_is_curable(e) ? advise_approximate(e) : NULL;
  if (!ctx_is_curable(e))
    return ctx_caution(e, NEEDED);
  /* An update that changed nothing did so because of this run's data. */
  if (e->site.is_all_wasted && !is_side_effect(e) && !(e->site.flags & CTXSAN_CONTEXT_UPDATE))
    return advise_removal(e);
  return ctxsan_with_needed_part(e, advise_storing_less(e), NEEDED);
}

const struct ctxsan_advisor ctx_silent_store_advisor = {
    .verb = "stored",
    .words = {{"wasted", "silent", "same value stored here before", "silent store", "stored in",
               "stored again in", "stored twice in"},
              {"approx", "nearly silent", "nearly the same value stored here before",
               "nearly silent store", "stored in", "stored again in", "stored twice in"}},
    .needs_pair = true,
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
};
