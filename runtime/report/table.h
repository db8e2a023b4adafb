/* table.h: an analysis's rows, grouped by context, line, function, object or field. */
#ifndef CTX_REPORT_TABLE_H
#define CTX_REPORT_TABLE_H

#include "report/selection.h"
#include "support/map.h"

struct ctx_table {
  const struct ctx_selection *selection;
  enum ctx_report_by by;
  struct ctx_profile_row *groups; /* A member of each group, with what does not apply zeroed. */
  uint64_t *values;               /* metric_count for each group; a union's is its size. */
  uint32_t group_count;
  uint32_t *order; /* The groups worth listing, largest first. */
  uint32_t listed;
  struct ctx_index index;
};

void ctx_table_build(struct ctx_table *table, const struct ctx_selection *selection,
                     enum ctx_report_by by);

/* The group of one of the analysis's rows, which must have a selected value. */
uint32_t ctx_table_group_of(struct ctx_table *table, uint32_t row);

static inline uint64_t *ctx_table_values(const struct ctx_table *table, uint32_t group) {
  return table->values + (size_t)group * table->selection->analysis->metric_count;
}

/* How many of `count` entries the options ask for. */
static inline uint32_t ctx_shown_count(const struct ctx_report_options *options, uint32_t count,
                                       uint32_t by_default) {
  uint32_t top = options->top || options->totals_only ? options->top : by_default;
  return options->all || count < top ? count : top;
}

#endif
