#include "common/report/guides/accesses.h"

#include <string.h>

#define STORE_WEIGHT 4.0       /* Dropping a store drops the work behind it, */
#define CONSTANT_FACTOR 0.5    /* of which a constant has none. */
#define SELDOM 0.25            /* Waste this rare at its site is chance. */
#define BULK_FACTOR 0.25       /* memset and memcpy move many bytes in a cycle. */
#define DELIBERATE_FACTOR 0.05 /* volatile and atomic accesses are there on purpose. */

bool ctx_made_by(struct ctx_access access, const char *part) {
  return *access.callee && strstr(access.callee, part);
}

bool ctx_fills(struct ctx_access a) {
  return ctx_made_by(a, "memset") || ctx_made_by(a, "bzero") || ctx_made_by(a, "calloc");
}

bool ctx_clears(struct ctx_access a) {
  return a.flags & CTX_CONTEXT_ZERO || ctx_made_by(a, "bzero") || ctx_made_by(a, "calloc");
}

bool ctx_copies(struct ctx_access a) {
  return ctx_made_by(a, "cpy") || ctx_made_by(a, "memmove") || ctx_made_by(a, "bcopy");
}

bool ctx_is_deliberate(const struct ctx_evidence *e) {
  return (e->later.flags | e->earlier.flags | e->site.flags) &
         (CTX_CONTEXT_VOLATILE | CTX_CONTEXT_ATOMIC);
}

double ctx_discount(const struct ctx_evidence *e, struct ctx_access blamed) {
  return (ctx_fills(blamed) || ctx_copies(blamed) ? BULK_FACTOR : 1) *
         (e->kind == CTX_WASTE_WEAK ? CTX_WEAK_FACTOR : 1) *
         (ctx_is_deliberate(e) ? DELIBERATE_FACTOR : 1);
}

double ctx_weigh_store(const struct ctx_evidence *e, struct ctx_access wasted) {
  bool is_constant = wasted.flags & CTX_CONTEXT_CONSTANT && !*wasted.callee;
  return STORE_WEIGHT * (is_constant ? CONSTANT_FACTOR : 1) * ctx_discount(e, wasted);
}

bool ctx_is_partial(const struct ctx_evidence *e) {
  return !ctx_is_deliberate(e) && e->share >= SELDOM && e->share < CTX_MOSTLY;
}

bool ctx_is_curable(const struct ctx_evidence *e) {
  return !ctx_is_deliberate(e) && e->share >= CTX_MOSTLY;
}

const char *ctx_caution(const struct ctx_evidence *e, const char *why) {
  if (e->share < SELDOM)
    return NULL;
  if (ctx_is_deliberate(e))
    return "A volatile or atomic access may be there for another thread, a signal handler or a "
           "device. Keep it, unless none of those can use this memory.";
  return ctx_with_needed_part(e,
                              "Only some of these accesses are wasted, and testing each rarely "
                              "pays. Look for a caller or a case in which they all are.",
                              why);
}

const char *ctx_most(const struct ctx_evidence *e) {
  if (e->site.is_all_wasted)
    return "All";
  return 1 - e->site.needed_share >= CTX_MOSTLY ? "Most" : "On this path, most";
}

const char *ctx_store_noun(struct ctx_access a) {
  return ctx_clears(a) ? "zeroing" : ctx_fills(a) ? "fill" : ctx_copies(a) ? "copy" : NULL;
}

const char *ctx_its_object(const struct ctx_evidence *e, const char *otherwise) {
  return ctx_object_phrase(e->tree, e->row->object, otherwise);
}

const char *ctx_at_object(const struct ctx_evidence *e, const char *preposition) {
  const char *object = ctx_its_object(e, NULL);
  return object ? CTX_SAY(e, " %s %s", preposition, object) : "";
}

/* Needs a parameter that the pass found could be marked, and waste from every caller: where there
 * is little, the pointers may well overlap. */
const char *ctx_or_restrict(const struct ctx_evidence *e, struct ctx_access access) {
  if (!access.pointer || e->site.least_share < CTX_MOSTLY)
    return "";
  return CTX_SAY(e, " Or, if the pointers never overlap, mark %s.",
                 *access.pointer ? CTX_SAY(e, "`%s` restrict", access.pointer)
                                 : "the pointer parameters restrict (-g shows which)");
}

const char *ctx_advise_library(const struct ctx_evidence *e, struct ctx_access blamed) {
  if (*blamed.callee || !ctx_tree_in_library(e->tree, e->blamed))
    return NULL;
  return "The standard library makes these stores for this line. Fewer calls, or fewer elements, "
         "would make fewer.";
}

const char *ctx_store_once(const struct ctx_evidence *e, const char *when) {
  return CTX_SAY(e, "Keep the value%s in a local variable and store it once%s.%s",
                 ctx_at_object(e, "for"), when, ctx_or_restrict(e, e->earlier));
}
