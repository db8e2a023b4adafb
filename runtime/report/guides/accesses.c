#include "report/guides/accesses.h"

#include <string.h>

#define BULK_FACTOR 0.25       /* memset and memcpy move many bytes in a cycle. */
#define DELIBERATE_FACTOR 0.05 /* volatile and atomic accesses are there on purpose. */

bool ctx_made_by(struct ctx_access access, const char *part) { return strstr(access.callee, part); }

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

const char *ctx_caution(const struct ctx_evidence *e) {
  if (deliberate(e))
    return "A volatile or atomic access is never optimised away. If this one need not be, work on "
           "a plain local copy.";
  if (e->share < CTX_MOSTLY)
    return "Only some of these accesses are wasted, and testing each rarely pays. Look for a "
           "caller or a case in which they all are, and skip them there.";
  return NULL;
}

const char ctx_store_once[] =
    "Keep the value in a local variable and store it once, adding no branch. If the stores are "
    "kept because pointers might alias, mark those restrict.";
