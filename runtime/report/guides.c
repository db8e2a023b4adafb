/* guides.c: docs/reports.md gives the reasons for these weights. */
#include "report/guides.h"

#include <string.h>

#define STORE_WEIGHT 4.0
#define BULK_FACTOR 0.25 /* memset and memcpy move many bytes in a cycle. */
#define WEAK_FACTOR 0.25
#define DELIBERATE_FACTOR 0.05 /* volatile and atomic accesses are there on purpose. */
#define DISTANT_LOAD_FACTOR 0.05

/* A site that is wasteful less often than this needs a test to avoid it, which rarely pays. */
#define MOSTLY 0.75

static bool calls(struct ctx_access access, const char *part) {
  return strstr(access.callee, part);
}

static bool fills(struct ctx_access a) {
  return calls(a, "memset") || calls(a, "bzero") || calls(a, "calloc");
}

static bool clears(struct ctx_access a) { return fills(a) || a.flags & CTX_CONTEXT_ZERO; }

static bool copies(struct ctx_access a) {
  return calls(a, "cpy") || calls(a, "memmove") || calls(a, "bcopy");
}

static bool scans_string(struct ctx_access a) {
  return calls(a, "strlen") || calls(a, "strnlen") || calls(a, "wcslen") || calls(a, "strcat") ||
         calls(a, "strncat");
}

static bool deliberate(const struct ctx_evidence *e) {
  return (e->later.flags | e->earlier.flags) & (CTX_CONTEXT_VOLATILE | CTX_CONTEXT_ATOMIC);
}

static double discount(const struct ctx_evidence *e, struct ctx_access blamed) {
  return (fills(blamed) || copies(blamed) ? BULK_FACTOR : 1) *
         (e->kind == CTX_WASTE_WEAK ? WEAK_FACTOR : 1) * (deliberate(e) ? DELIBERATE_FACTOR : 1);
}

/* Why the usual cures do not apply, or null if they do. */
static const char *caution(const struct ctx_evidence *e) {
  if (deliberate(e))
    return "A volatile or atomic access is never optimised away. If this one need not be, work on "
           "a plain local copy.";
  if (e->share < MOSTLY)
    return "Only some of these accesses are wasted, and testing each rarely pays. Look for a "
           "caller or a case in which they all are, and skip them there.";
  return NULL;
}

static const char store_once[] =
    "Keep the value in a local variable and store it once, adding no branch. If the stores are "
    "kept because pointers might alias, mark those restrict.";

static double weigh_dead_store(const struct ctx_evidence *e) {
  return STORE_WEIGHT * discount(e, e->earlier);
}

static const char *advise_dead_store(const struct ctx_evidence *e) {
  if (caution(e))
    return caution(e);
  if (e->kind == CTX_WASTE_WEAK)
    return "The block is freed before these bytes are read. Write only the part that is used.";
  if (clears(e->earlier) && clears(e->later))
    return "The memory is cleared again before it is read. Clear it once, or only what was used.";
  if (clears(e->earlier))
    return "The memory is cleared, then overwritten unread. Drop the clearing, or clear only what "
           "can be read first.";
  if (copies(e->earlier))
    return "The copy is overwritten unread. Copy only what will be read, or pass a pointer.";
  if (*e->earlier.callee)
    return "What this call writes is overwritten unread. Ask it only for what will be read.";
  if (e->same_site && e->same_loop)
    return "Each value is replaced before it is read. Keep it in a local variable and store the "
           "last one, or compute it only when it is needed.";
  if (e->same_site)
    return "The next call replaces this value unread. Store it only when it will be read.";
  if (e->same_frame && e->same_loop)
    return store_once;
  if (e->earlier.flags & CTX_CONTEXT_CONSTANT)
    return "This initial value is replaced before it is read. Store it only where it is needed.";
  return "Nothing reads these values. If that holds for every input, drop the store and the work "
         "behind it.";
}

static double weigh_silent_store(const struct ctx_evidence *e) {
  return STORE_WEIGHT * discount(e, e->later);
}

static const char *advise_silent_store(const struct ctx_evidence *e) {
  if (caution(e))
    return caution(e);
  if (e->kind == CTX_WASTE_WEAK)
    return e->same_site
               ? "These values barely change. If that precision is enough, stop iterating "
                 "sooner, or update only what still moves."
               : "This store barely changes the value. If that precision is enough, drop it.";
  if (calls(e->earlier, "calloc"))
    return "calloc has zeroed this memory already. Store only what is not zero, or use malloc.";
  if (clears(e->later))
    return "The memory is clear already. Clear only the part that was used since the last time.";
  if (copies(e->later))
    return "The destination holds these bytes already. Copy once, or only when the source changes.";
  if (!e->same_site && !*e->later.callee && e->same_frame && e->same_loop)
    return store_once;
  if (!e->same_site || *e->later.callee || !e->in_loop)
    return "The memory holds this value already. If that is so for every input, drop the later "
           "store and the work behind it.";
  if (e->later.flags & CTX_CONTEXT_CONSTANT)
    return "The same constant is stored again and again. Store it once, before the loop.";
  return "The same results are stored again. Compute them once, or when their inputs change.";
}

/* A loop that reads a table again on its next run is normal, and so are most distant pairs. */
static double weigh_redundant_load(const struct ctx_evidence *e) {
  bool near = e->same_loop && (!e->same_site || e->later.flags & CTX_CONTEXT_INVARIANT);
  bool strong = (e->same_site && scans_string(e->later)) ||
                (near && !(e->later.flags & CTX_CONTEXT_READ_ONLY));
  return (strong ? 1 : DISTANT_LOAD_FACTOR) * discount(e, e->later);
}

static const char *advise_redundant_load(const struct ctx_evidence *e) {
  static const char distant[] = "The same data is read again unchanged, which is often harmless. "
                                "If the same result is computed from it, keep that result.";
  if (caution(e))
    return caution(e);
  if (e->kind == CTX_WASTE_WEAK)
    return "These values barely change between loads. If that precision is enough, reuse what was "
           "computed from them.";
  if (e->same_site && scans_string(e->later))
    return "The same string is scanned again. Measure it once and keep its length.";
  if (*e->later.callee || e->later.flags & CTX_CONTEXT_READ_ONLY || !e->same_loop)
    return distant;
  if (e->same_site && e->later.flags & CTX_CONTEXT_INVARIANT)
    return "A store or a call in the loop might change this value, so it is reloaded. Load it into "
           "a local variable first; that pays most if the loop then vectorises.";
  if (!e->same_site && e->same_frame)
    return "The loop has loaded this value already. If it is always from that address, keep it in "
           "a local variable.";
  return distant;
}

static double weigh_plainly(const struct ctx_evidence *e) {
  return e->kind == CTX_WASTE_WEAK ? WEAK_FACTOR : 1;
}

static const struct ctx_guide guides[] = {
    {"dead-store",
     "stored",
     {{"wasted", "dead", "dead store", "overwritten here", "stored in", "overwritten in",
       "stored twice in"},
      {"unread", "freed unread", "never read", "freed here", "stored in", "freed in", "both in"}},
     weigh_dead_store,
     advise_dead_store},
    {"silent-store",
     "stored",
     {{"wasted", "silent", "same value stored here before", "silent store", "stored in",
       "stored again in", "stored twice in"},
      {"approx", "nearly silent", "nearly the same value stored here before", "nearly silent store",
       "stored in", "stored again in", "stored twice in"}},
     weigh_silent_store,
     advise_silent_store},
    {"redundant-load",
     "loaded",
     {{"wasted", "redundant", "same value loaded here before", "redundant load", "loaded in",
       "loaded again in", "loaded twice in"},
      {"approx", "nearly redundant", "nearly the same value loaded here before",
       "nearly redundant load", "loaded in", "loaded again in", "loaded twice in"}},
     weigh_redundant_load,
     advise_redundant_load},
};

static const struct ctx_guide plain_guide = {
    .words = {{NULL, NULL, "earlier", "here", "earlier in", "later in", "both in"},
              {"approx", NULL, "earlier", "here", "earlier in", "later in", "both in"}},
    .weigh = weigh_plainly,
};

const struct ctx_guide *ctx_guide_for(const char *analysis) {
  for (size_t i = 0; i < sizeof guides / sizeof *guides; i++)
    if (!strcmp(guides[i].analysis, analysis))
      return &guides[i];
  return &plain_guide;
}
