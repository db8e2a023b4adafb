/* selection.h: one analysis as the options let it be seen, by thread and past the suppressions.
 * Every view reads values through here. */
#ifndef CTX_REPORT_SELECTION_H
#define CTX_REPORT_SELECTION_H

#include "report/report.h"

#define CTX_NO_METRIC UINT32_MAX

struct ctx_selection {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  const struct ctx_profile_analysis *analysis;
  const struct ctx_report_options *options;
  const char *name;
  uint32_t rank; /* The metric that orders rows. */
  uint32_t base; /* The first with CTX_METRIC_BASE, or CTX_NO_METRIC. */
  bool has_pairs;
  const bool *suppressed_contexts; /* Or null. */
  uint64_t *totals, *suppressed;   /* For each metric; a union's is its size. */
  uint64_t suppressed_rows;
};

void ctx_select(struct ctx_selection *selection, struct ctx_arena *arena,
                const struct ctx_profile *profile, const struct ctx_profile_analysis *analysis,
                const struct ctx_report_options *options);

uint32_t ctx_find_metric(const struct ctx_selection *selection, const char *name);

/* A row's value, or 0 if it is not to be seen. Suppressions leave base metrics alone, so that
 * shares stay shares of the whole run. */
uint64_t ctx_selected_value(const struct ctx_selection *selection, uint32_t row, uint32_t metric);

/* Whether combined values have anything besides base metrics. */
bool ctx_worth_listing(const struct ctx_selection *selection, const uint64_t *values);

/* One of those values as a real number, which for a ratio is its only form. */
double ctx_real_value(const struct ctx_selection *selection, const uint64_t *values,
                      uint32_t metric);

#endif
