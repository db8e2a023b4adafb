#include "report/guides/accesses.h"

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

bool ctx_clears(struct ctx_access a) { return ctx_fills(a) || a.flags & CTX_CONTEXT_ZERO; }

bool ctx_copies(struct ctx_access a) {
  return ctx_made_by(a, "cpy") || ctx_made_by(a, "memmove") || ctx_made_by(a, "bcopy");
}

static bool deliberate(const struct ctx_evidence *e) {
  return (e->later.flags | e->earlier.flags) & (CTX_CONTEXT_VOLATILE | CTX_CONTEXT_ATOMIC);
}

double ctx_discount(const struct ctx_evidence *e, struct ctx_access blamed) {
  return (ctx_fills(blamed) || ctx_copies(blamed) ? BULK_FACTOR : 1) *
         (e->kind == CTX_WASTE_WEAK ? CTX_WEAK_FACTOR : 1) *
         (deliberate(e) ? DELIBERATE_FACTOR : 1);
}

double ctx_weigh_store(const struct ctx_evidence *e, struct ctx_access wasted) {
  bool is_constant = wasted.flags & CTX_CONTEXT_CONSTANT && !*wasted.callee;
  return STORE_WEIGHT * (is_constant ? CONSTANT_FACTOR : 1) * ctx_discount(e, wasted);
}

bool ctx_is_partial(const struct ctx_evidence *e) {
  return !deliberate(e) && e->share >= SELDOM && e->share < CTX_MOSTLY;
}

bool ctx_is_curable(const struct ctx_evidence *e) {
  return !deliberate(e) && e->share >= CTX_MOSTLY;
}

const char *ctx_caution(const struct ctx_evidence *e) {
  if (e->share < SELDOM)
    return NULL;
  if (deliberate(e))
    return "A volatile or atomic access is never optimised away. If this one need not be, work on "
           "a plain local copy.";
  return "Only some of these accesses are wasted, and testing each rarely pays. Look for a caller "
         "or a case in which they all are, and skip them there.";
}

const char *ctx_its_object(const struct ctx_evidence *e, const char *otherwise) {
  return ctx_object_phrase(e->tree, e->row->object, otherwise);
}

const char *ctx_at_object(const struct ctx_evidence *e, const char *preposition) {
  const char *object = ctx_its_object(e, NULL);
  return object ? CTX_SAY(e, " %s %s", preposition, object) : "";
}

const char *ctx_user_place(const struct ctx_evidence *e, uint32_t context) {
  return ctx_place_phrase(e->tree, e->tree->sites[context]);
}

const char *ctx_restrict_phrase(const struct ctx_evidence *e, struct ctx_access access) {
  return *access.pointer ? CTX_SAY(e, "mark `%s` restrict", access.pointer)
                         : "mark the pointer parameters restrict (-g shows which)";
}

const char *ctx_store_once(const struct ctx_evidence *e, const char *when) {
  const char *cure = CTX_SAY(e, "Keep the value%s in a local variable and store it once%s.",
                             ctx_at_object(e, "for"), when);
  return e->earlier.pointer ? CTX_SAY(e, "%s Or, if the pointers never overlap, %s.", cure,
                                      ctx_restrict_phrase(e, e->earlier))
                            : cure;
}
