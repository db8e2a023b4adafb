/* findings.h: rows gathered into what a person would fix at once, and ranked.
 *
 * A finding is a loop of the user's source, or a line outside any loop of its function, from all
 * its callers. Its best row stands for it. A score is the nanoseconds that a fix would save. */
#ifndef CTX_COMMON_REPORT_FINDINGS_H
#define CTX_COMMON_REPORT_FINDINGS_H

#include "common/report/evidence.h"
#include "common/report/view.h"

/* One access of a finding, as a place in the source. */
struct ctx_finding_site {
  struct ctx_usage usage;
  struct ctx_usage path_usage; /* From the caller of its best row alone. */
  double score, best_score;
  uint32_t context; /* The user's frame in its best row: a template's line has many. */
  uint32_t path_count;
  uint32_t finding;
  uint32_t best_row;
  enum ctxsan_waste best_kind;
};

struct ctx_finding {
  const struct ctx_selection *selection;
  double score;
  double gain; /* That as a share of the run. */
  uint64_t waste[CTXSAN_WASTE_KINDS];
  uint32_t loop;                        /* Its own, or 0. */
  const struct ctx_finding_site *sites; /* Those with waste, best first. */
  uint32_t site_count;
  uint32_t number; /* Its rank among those merged, shown or not, so that every view agrees. */

  const char *advice; /* Null only if its analysis gives none. */

  struct ctx_finding *lead; /* One whose fix would remove this too, or null. */
  /* The first finding that this one leads, directly or not; and the next that its lead does. */
  const struct ctx_finding *evidence, *next_evidence;
};

/* With the time of the libraries that it calls. */
struct ctx_hot_function {
  uint32_t context; /* One inside it. */
  double share;
};

enum { CTX_HOT_FUNCTIONS = 5, CTX_SHOWN_EVIDENCE = 4 };

struct ctx_findings {
  struct ctx_finding *list; /* Best first. */
  uint32_t count;
  uint64_t omitted;                               /* For lack of room. */
  uint64_t minor;                                 /* Left out as not worth fixing. */
  bool were_sought;                               /* Some analysis could have had one. */
  struct ctx_hot_function hot[CTX_HOT_FUNCTIONS]; /* Those with no finding that is worth fixing. */
  uint32_t hot_count;
};

/* All the findings of one analysis, none merged. */
struct ctx_findings ctx_findings_in(const struct ctx_assessor *assessor);

/* Those of every analysis, merged; `by_default` for each unless the options give a number. */
struct ctx_findings ctx_findings_of(struct ctx_view *view, uint32_t by_default, bool with_minor);

/* Whether views for people show the findings that are not worth fixing. */
static inline bool ctx_wants_minor(const struct ctx_report_options *options) {
  return options->all || options->analysis;
}

/* "34%". It is an estimate, so it has no decimals and stops short of the whole run. */
const char *ctx_gain_text(struct ctx_arena *arena, double gain);

/* "silent-store, 8 bytes silent" */
const char *ctx_evidence_text(const struct ctx_finding *finding);

static inline struct ctx_finding *ctx_lead_of(struct ctx_finding *finding) {
  while (finding->lead)
    finding = finding->lead;
  return finding;
}

static inline const struct ctx_profile_row *ctx_finding_row(const struct ctx_finding *finding) {
  return &finding->selection->analysis->rows[finding->sites->best_row];
}

/* The context whose function a finding at this one is in: for machine code, the compiled one. */
static inline uint32_t ctx_finding_owner(const struct ctx_selection *s, uint32_t context) {
  const struct ctx_profile_context *contexts = s->profile->contexts;
  while (s->advisor->is_by_function && contexts[context].flags & CTXSAN_CONTEXT_INLINED)
    context = contexts[context].parent;
  return context;
}

#endif
