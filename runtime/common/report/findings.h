/* findings.h: rows gathered into what a person would fix at once, and ranked.
 *
 * A finding is a loop of the user's source, or a line outside any loop of its function, from all
 * its callers. Its best row stands for it. */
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
  uint64_t waste[CTXSAN_WASTE_KINDS];
  uint32_t loop;                        /* Its own, or 0. */
  const struct ctx_finding_site *sites; /* Those with waste, best first. */
  uint32_t site_count;
  uint32_t place; /* Among its analysis's findings, from 0. */

  const char *advice; /* Or null. */
};

struct ctx_findings {
  struct ctx_finding *list;
  uint32_t count;
  uint64_t omitted;
  bool were_sought; /* By ctx_findings_of: some analysis could have had one. */
};

/* Adds as many of an analysis's findings as the options ask for. The list stays best first. */
void ctx_findings_add(struct ctx_findings *findings, const struct ctx_assessor *assessor);

/* Those of every analysis, `by_default` for each unless the options give a number. */
struct ctx_findings ctx_findings_of(struct ctx_view *view, uint32_t by_default);

static inline const struct ctx_profile_row *ctx_finding_row(const struct ctx_finding *finding) {
  return &finding->selection->analysis->rows[finding->sites->best_row];
}

#endif
