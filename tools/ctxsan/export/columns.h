/* columns.h: metrics for readers that know only how to add.
 *
 * A union is shared out, each address to one of the rows that have it, so that the parts add up to
 * its size. A ratio gives way to its numerator. A maximum cannot be made to add up, so it is left
 * out unless it ranks the rows or is asked for. */
#ifndef CTX_CTXSAN_EXPORT_COLUMNS_H
#define CTX_CTXSAN_EXPORT_COLUMNS_H

#include "ctxsan/export/formats.h"

struct ctx_column {
  const struct ctx_selection *selection;
  const struct ctx_profile_metric *metric;
  uint32_t index;    /* Of the metric. */
  const char *name;  /* The metric's. */
  const char *label; /* Unique among the columns: "dead-store.wasted", or only the name. */
  uint64_t *shares;  /* Of a union, for each row. */
};

/* The metric that --metric names, or else the one that ranks the analysis. */
struct ctx_column ctx_main_column(const struct ctx_export *e, const struct ctx_selection *s);

/* Every analysis's main column, followed by its others unless --metric was given. */
struct ctx_column *ctx_all_columns(const struct ctx_export *e, uint32_t *count);

static inline uint64_t ctx_column_value(const struct ctx_column *column, uint32_t row) {
  return column->shares ? column->shares[row]
                        : ctx_selected_value(column->selection, row, column->index);
}

/* The access that a row is charged to, and the other one of its pair or 0. */
struct ctx_charge {
  uint32_t context, partner;
};
struct ctx_charge ctx_charge_of(const struct ctx_selection *s, uint32_t row);

/* The full name of a context's function. It is never empty. */
const char *ctx_frame_name(const struct ctx_profile *profile, uint32_t context);

/* The program and its arguments, with spaces between. */
const char *ctx_command_line(struct ctx_arena *arena, const struct ctx_profile *profile);

#endif
