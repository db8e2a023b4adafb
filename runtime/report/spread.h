/* spread.h: how a cost varies across the processes of a merged profile. */
#ifndef CTX_REPORT_SPREAD_H
#define CTX_REPORT_SPREAD_H

#include "report/selection.h"

struct ctx_printer;
struct ctx_table;

/* What tells one spread of an analysis from another. They are sorted by memcmp of this. */
struct ctx_spread_key {
  uint32_t words[7];
};
struct ctx_spread_key ctx_spread_key(const struct ctx_profile *profile,
                                     const struct ctx_profile_spread *spread);

/* These give null unless the profile has several processes and a spread for just what is shown,
 * which a choice of thread or a filter rules out. Only the ranking metric has spreads by group. */
const struct ctx_profile_spread *ctx_total_spread(const struct ctx_selection *s, uint32_t metric);
const struct ctx_profile_spread *ctx_group_spread(const struct ctx_table *table, uint32_t group);

/* Each writes `, "spread": {...}`, or nothing. */
void ctx_put_total_spreads(struct ctx_out *out, const struct ctx_selection *s);
void ctx_put_group_spread(struct ctx_out *out, const struct ctx_table *table, uint32_t group);

/* A line for each analysis, under the summary. */
void ctx_print_spreads(struct ctx_printer *printer);

/* A table's extra columns, and their headings. */
void ctx_print_spread_cells(struct ctx_printer *printer, const struct ctx_table *table,
                            uint32_t group);
void ctx_print_spread_headings(struct ctx_printer *printer, const struct ctx_table *table);

#endif
