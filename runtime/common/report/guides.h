/* guides.h: all that the report knows about particular analyses: words, weights and advice.
 * Each guide is a file of guides/, listed in all.def there. An analysis with none gets a plain one.
 *
 * Advice says to remove an access only if `site.is_all_wasted`. Otherwise it says which part is
 * needed. The comment on each piece of advice names the evidence that it rests on.
 */
#ifndef CTX_COMMON_REPORT_GUIDES_H
#define CTX_COMMON_REPORT_GUIDES_H

#include "common/report/phrases.h"
#include "common/report/selection.h"
#include "common/report/sites.h"

#define CTX_WEAK_FACTOR 0.25

/* A site that is wasteful less often than this needs a test to avoid it, which rarely pays. */
#define CTX_MOSTLY 0.75

/* An analysis counts up to two kinds of waste: the plain one, and a weaker one such as `approx`. */
enum ctx_waste { CTX_WASTE_PLAIN, CTX_WASTE_WEAK, CTX_WASTE_KINDS };

struct ctx_access {
  uint32_t flags;      /* Its context's. */
  const char *callee;  /* The libc function or bulk operation that made it, or "". */
  const char *pointer; /* The parameter to mark restrict: "" if it has no name, null if none. */
};

/* A function whose source is the user's, so that it could be inlined. */
struct ctx_call_target {
  uint32_t context; /* One inside it; 0 if the call has no such target. */
  bool is_indirect;
};

/* Which loop carries a pair, by the scope add-on. */
enum ctx_carrier {
  CTX_CARRIER_UNKNOWN,
  CTX_CARRIER_NONE,  /* One iteration of the row's scope holds both accesses. */
  CTX_CARRIER_INNER, /* The innermost loop around the later access, perhaps in a caller. */
  CTX_CARRIER_OUTER,
};

/* What is known about one row. */
struct ctx_evidence {
  struct ctx_arena *arena; /* For advice. A weight is asked of every row, so keep it cheap. */
  const struct ctx_profile *profile;
  struct ctx_tree *tree;
  const struct ctx_selection *selection;
  const struct ctx_profile_row *row;
  const uint64_t *values;                  /* The row's. */
  const struct ctx_profile_object *object; /* All zero if it is not known. */
  uint32_t blamed;                         /* The context whose work is wasted. */

  uint32_t loop; /* The innermost around it, perhaps in a caller; or 0. */
  enum ctx_carrier carrier;
  double outer_share; /* Of its context's plain waste, what outer loops carry. */
  double pair_share; /* Of its waste, what has this partner, if that is another site of its loop. */

  enum ctx_waste kind;
  struct ctx_access later, earlier;
  double share;    /* Of its context's accesses to the object, those wasted so or more plainly. */
  bool same_site;  /* Both accesses have one context. */
  bool same_frame; /* Both are in one function on one path. */
  bool same_loop;  /* Both have the same innermost loop in their function, a small one. */
  bool in_loop;    /* A small loop runs around the blamed access, perhaps in a caller. */

  /* The rest is for advice alone, and is all zero when a row is weighed. */
  struct ctx_site site;             /* The blamed access, from every caller. */
  struct ctx_call_target call;      /* What the row's context calls. */
  struct ctx_call_target loop_call; /* Something that `loop` calls. */
  uint32_t reader;                  /* The context that loads most from the object, or 0. */
};

/* The row's value of a summed metric, or 0 if the analysis has none of that name. */
uint64_t ctx_evidence_value(const struct ctx_evidence *evidence, const char *name);

struct ctx_waste_words {
  const char *metric;                      /* Null for the ranking metric, or for no weak waste. */
  const char *adjective;                   /* "8 bytes ..." */
  const char *earlier_label, *later_label; /* Under the source lines. */
  const char *earlier_heading, *later_heading; /* Before the paths. */
  const char *twice_heading; /* Before the path, if both accesses have the same one. */
};

struct ctx_guide {
  const char *analysis;
  const char *verb; /* "24 bytes ..." of the base metric. */
  struct ctx_waste_words words[CTX_WASTE_KINDS];
  bool needs_pair;    /* A row with no earlier access gets no advice. */
  bool is_weak_exact; /* The weak kind is waste for certain, and no approximation. */
  /* How likely a unit of this waste is to be worth fixing. A hot repeated load is 1. */
  double (*weigh)(const struct ctx_evidence *evidence);
  /* A sentence on the likely fix, or null if the evidence supports none. Optional. */
  const char *(*advise)(const struct ctx_evidence *evidence);
};

#define CTX_GUIDE(name) extern const struct ctx_guide ctx_##name##_guide;
#include "common/report/guides/all.def"

const struct ctx_guide *ctx_guide_for(const char *analysis);

double ctx_weigh_plainly(const struct ctx_evidence *evidence);

#define CTX_SAY(evidence, ...) ctx_arena_format((evidence)->arena, __VA_ARGS__)

/* "app.c:6": the user's line, if the context is in the standard library. */
const char *ctx_user_place(const struct ctx_evidence *evidence, uint32_t context);

/* `advice`, and then what part of the site must stay and for which caller. `why` completes "Keep
 * the 12% that". */
const char *ctx_with_needed_part(const struct ctx_evidence *evidence, const char *advice,
                                 const char *why);

#endif
