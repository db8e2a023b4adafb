/* guides.h: all that the report knows about particular analyses: words, weights and advice.
 * An analysis with no guide of its own gets a plain one. */
#ifndef CTX_REPORT_GUIDES_H
#define CTX_REPORT_GUIDES_H

#include "profile/profile.h"

#include <stdbool.h>

/* An analysis counts up to two kinds of waste: the plain one, and a weaker one such as `approx`. */
enum ctx_waste { CTX_WASTE_PLAIN, CTX_WASTE_WEAK, CTX_WASTE_KINDS };

struct ctx_access {
  uint32_t flags;     /* Its context's. */
  const char *callee; /* The libc function or bulk operation that made it, or "". */
};

/* What is known about one row. */
struct ctx_evidence {
  enum ctx_waste kind;
  struct ctx_access later, earlier;
  double share;   /* Of the blamed context's accesses, those wasted in this way or a plainer one. */
  bool same_site; /* Both accesses have one context. */
  bool same_frame; /* Both are in one function on one path. */
  bool same_loop;  /* Both have the same innermost loop in their function, a small one. */
  bool in_loop;    /* A small loop runs around the blamed access, perhaps in a caller. */
};

struct ctx_waste_words {
  const char *metric;    /* Null in the plain guide, which takes the ranking metric. */
  const char *adjective; /* "8 bytes ..." */
  const char *earlier_label, *later_label;     /* Under the source lines. */
  const char *earlier_heading, *later_heading; /* Before the paths. */
  const char *twice_heading; /* Before the path, if both accesses have the same one. */
};

struct ctx_guide {
  const char *analysis;
  const char *verb; /* "24 bytes ..." of the base metric. */
  struct ctx_waste_words words[CTX_WASTE_KINDS];
  /* How likely a unit of this waste is to be worth fixing. A hot repeated load is 1. */
  double (*weigh)(const struct ctx_evidence *evidence);
  /* A sentence on the likely fix. Null in the plain guide. */
  const char *(*advise)(const struct ctx_evidence *evidence);
};

const struct ctx_guide *ctx_guide_for(const char *analysis);

#endif
