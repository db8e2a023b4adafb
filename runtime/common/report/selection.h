/* selection.h: one analysis as the options let it be seen: by thread, through the filters and past
 * the suppressions. Every view reads values through here. */
#ifndef CTX_COMMON_REPORT_SELECTION_H
#define CTX_COMMON_REPORT_SELECTION_H

#include "common/profile/metric.h"
#include "common/report/report.h"
#include "ctxsan/advice.h"

#define CTX_NO_METRIC UINT32_MAX

enum ctx_row_state { CTX_ROW_SEEN, CTX_ROW_SUPPRESSED, CTX_ROW_LEFT_OUT };

struct ctx_selection {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  const struct ctx_profile_analysis *analysis;
  const struct ctx_report_options *options;
  const char *name;
  const struct ctxsan_advisor *advisor;
  uint32_t rank; /* The analysis's main metric. */
  uint32_t sort; /* The one that orders a table: the same, unless the options name another. */
  uint32_t base; /* The first with CTX_METRIC_BASE, or CTX_NO_METRIC. */
  bool has_pairs;
  const uint8_t *row_states;     /* Null if every row is seen. */
  const uint32_t *sites;         /* If set, lines, files and trees fold the standard library. */
  uint64_t *totals, *suppressed; /* For each metric; a union's is its size. */
  uint64_t suppressed_rows;
};

void ctx_select(struct ctx_selection *selection, struct ctx_arena *arena,
                const struct ctx_profile *profile, const struct ctx_profile_analysis *analysis,
                const struct ctx_report_options *options);

uint32_t ctx_find_metric(const struct ctx_selection *selection, const char *name);

static inline const char *ctx_metric_name(const struct ctx_selection *s, uint32_t metric) {
  return s->profile->strings[s->analysis->metrics[metric].name];
}

/* The access of a row whose work is wasted. */
static inline uint32_t ctx_blamed_context(const struct ctx_selection *s,
                                          const struct ctx_profile_row *row) {
  return s->analysis->flags & CTX_ANALYSIS_BLAMES_EARLIER && row->earlier ? row->earlier
                                                                          : row->context;
}

/* Suppressions leave base metrics alone, so that shares stay shares of the whole run. */
static inline uint64_t ctx_value_in_state(const struct ctx_selection *s, uint32_t row,
                                          uint32_t metric, enum ctx_row_state wanted) {
  const struct ctx_profile_analysis *a = s->analysis;
  enum ctx_row_state state = s->row_states ? s->row_states[row] : CTX_ROW_SEEN;
  if (state == CTX_ROW_SUPPRESSED && a->metrics[metric].flags & CTX_METRIC_BASE)
    state = CTX_ROW_SEEN;
  return state == wanted ? a->values[(size_t)row * a->metric_count + metric] : 0;
}

/* A row's value, or 0 if it is not to be seen. */
static inline uint64_t ctx_selected_value(const struct ctx_selection *s, uint32_t row,
                                          uint32_t metric) {
  return ctx_value_in_state(s, row, metric, CTX_ROW_SEEN);
}

static inline bool ctx_row_has_value(const struct ctx_selection *s, uint32_t row,
                                     enum ctx_row_state state) {
  for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++)
    if (ctx_value_in_state(s, row, metric, state))
      return true;
  return false;
}

/* Both combine into `sums`, where a union then means nothing until it is measured. */
static inline void ctx_add_values(const struct ctx_selection *s, uint64_t *restrict sums,
                                  const uint64_t *added) {
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    sums[i] = ctx_combine(&s->analysis->metrics[i], sums[i], added[i]);
}

static inline void ctx_add_row(const struct ctx_selection *s, uint64_t *restrict sums,
                               uint32_t row) {
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    sums[i] = ctx_combine(&s->analysis->metrics[i], sums[i], ctx_selected_value(s, row, i));
}

/* Whether combined values have anything besides base metrics, or have the one that sorts. */
static inline bool ctx_worth_listing(const struct ctx_selection *s, const uint64_t *values) {
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    if (values[i] &&
        (!(s->analysis->metrics[i].flags & CTX_METRIC_BASE) || (i == s->sort && s->options->sort)))
      return true;
  return false;
}

/* One of those values as a real number, which for a ratio is its only form. */
double ctx_real_value(const struct ctx_selection *selection, const uint64_t *values,
                      uint32_t metric);

#endif
