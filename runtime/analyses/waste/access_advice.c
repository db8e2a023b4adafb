#include "analyses/waste/access_advice.h"

#define SELDOM 0.25 /* Waste this rare at its site is chance. */

/* The parts of an access's time that a fix saves, where it cannot simply go. */
#define DELIBERATE_FACTOR 0.08 /* volatile and atomic accesses are there on purpose. */
#define PARTIAL_FACTOR 0.03    /* A test for each access costs about what it saves. */
#define SIDE_EFFECT_FACTOR 0.1 /* A function such as fgets does more than store. */
#define LIBRARY_FACTOR 0.25    /* The user cannot change a store of the standard library's. */

#define STORED_BYTE_NANOSECONDS 0.02

bool ctx_fills(struct ctxsan_instruction a) {
  return ctxsan_made_by(a, "memset") || ctxsan_made_by(a, "bzero") || ctxsan_made_by(a, "calloc");
}

bool ctx_clears(struct ctxsan_instruction a) {
  return a.flags & CTXSAN_CONTEXT_ZERO || ctxsan_made_by(a, "bzero") || ctxsan_made_by(a, "calloc");
}

bool ctx_copies(struct ctxsan_instruction a) {
  return ctxsan_made_by(a, "cpy") || ctxsan_made_by(a, "memmove") || ctxsan_made_by(a, "bcopy");
}

bool ctx_is_deliberate(const struct ctxsan_evidence *e) {
  return (e->later.flags | e->earlier.flags | e->site.flags) &
         (CTXSAN_CONTEXT_VOLATILE | CTXSAN_CONTEXT_ATOMIC);
}

double ctx_discount(const struct ctxsan_evidence *e) {
  return ctx_is_deliberate(e) ? DELIBERATE_FACTOR : ctx_is_curable(e) ? 1 : PARTIAL_FACTOR;
}

double ctx_store_gain(const struct ctxsan_evidence *e, struct ctxsan_instruction wasted) {
  double time = e->time * (ctx_advise_library(e, wasted) ? LIBRARY_FACTOR : 1);
  if (*wasted.callee && !ctx_store_noun(wasted)) {
    double storing = ctxsan_nanoseconds(e, STORED_BYTE_NANOSECONDS * (double)e->waste);
    time = storing < SIDE_EFFECT_FACTOR * time ? storing : SIDE_EFFECT_FACTOR * time;
  }
  return time * ctx_discount(e);
}

bool ctx_is_partial(const struct ctxsan_evidence *e) {
  return !ctx_is_deliberate(e) && e->share >= SELDOM && e->share < CTXSAN_MOSTLY;
}

bool ctx_is_curable(const struct ctxsan_evidence *e) {
  return !ctx_is_deliberate(e) && e->share >= CTXSAN_MOSTLY;
}

const char *ctx_caution(const struct ctxsan_evidence *e, const char *why) {
  if (e->share < SELDOM)
    return NULL;
  if (ctx_is_deliberate(e))
    return "A volatile or atomic access may be there for another thread, a signal handler or a "
           "device. Keep it, unless none of those can use this memory.";
  return ctxsan_with_needed_part(e,
                                 "Only some of these accesses are wasted, and testing each rarely "
                                 "pays. Look for a caller or a case in which they all are.",
                                 why);
}

const char *ctx_most(const struct ctxsan_evidence *e) {
  if (e->site.is_all_wasted)
    return "All";
  return 1 - e->site.needed_share >= CTXSAN_MOSTLY ? "Most" : "On this path, most";
}

const char *ctx_store_noun(struct ctxsan_instruction a) {
  return ctx_clears(a) ? "zeroing" : ctx_fills(a) ? "fill" : ctx_copies(a) ? "copy" : NULL;
}

const char *ctx_at_object(const struct ctxsan_evidence *e, const char *preposition) {
  const char *object = ctxsan_its_object(e, NULL);
  return object ? ctxsan_say(e, " %s %s", preposition, object) : "";
}

/* Needs a parameter that the pass found could be marked, and waste from every caller: where there
 * is little, the pointers may well overlap. */
const char *ctx_or_restrict(const struct ctxsan_evidence *e, struct ctxsan_instruction access) {
  if (!access.pointer || e->site.least_share < CTXSAN_MOSTLY)
    return "";
  return ctxsan_say(e, " Or, if the pointers never overlap, mark %s.",
                    *access.pointer ? ctxsan_say(e, "`%s` restrict", access.pointer)
                                    : "the pointer parameters restrict (-g shows which)");
}

const char *ctx_advise_library(const struct ctxsan_evidence *e, struct ctxsan_instruction blamed) {
  if (*blamed.callee || !ctxsan_facts_at(e, e->blamed).is_in_library)
    return NULL;
  return "A library makes these stores for this line. Fewer calls, or fewer elements, "
         "would make fewer.";
}

const char *ctx_store_once(const struct ctxsan_evidence *e, const char *when) {
  return ctxsan_say(e, "Keep the value%s in a local variable and store it once%s.%s",
                    ctx_at_object(e, "for"), when, ctx_or_restrict(e, e->earlier));
}
