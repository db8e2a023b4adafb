/* spread.h: how a cost varies across the processes of a merged profile. */
#ifndef CTX_LIB_PROFILE_SPREAD_H
#define CTX_LIB_PROFILE_SPREAD_H

#include "common/report/table.h"

/* The table that has the groups of each grouping but the total. */
extern const enum ctx_report_by ctx_spread_tables[CTX_SPREAD_GROUPINGS];

/* What tells one spread of an analysis from another. They are sorted by memcmp of this. */
struct ctx_spread_key {
  uint32_t grouping, metric;
  struct ctx_flat_table_key group;
};
struct ctx_spread_key ctx_spread_key(const struct ctx_profile *profile,
                                     const struct ctx_profile_spread *spread);

/* These give null unless the profile has several processes and a spread for just what is shown,
 * which a choice of thread or a filter rules out. Only the ranking metric has spreads by group. */
const struct ctx_profile_spread *ctx_total_spread(const struct ctx_selection *s, uint32_t metric);
const struct ctx_profile_spread *ctx_group_spread(const struct ctx_flat_table *table,
                                                  uint32_t group);

/* Whether spreads are kept for groups such as this table's. */
bool ctx_flat_table_has_spreads(const struct ctx_flat_table *table);

double ctx_spread_mean(const struct ctx_selection *s, const struct ctx_profile_spread *spread);

#endif
