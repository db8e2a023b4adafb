/* text_columns.h: which of an analysis's metrics a text table has room for. */
#ifndef CTX_COMMON_REPORT_TEXT_COLUMNS_H
#define CTX_COMMON_REPORT_TEXT_COLUMNS_H

#include "common/report/printer.h"

enum { CTX_COLUMN_GAP = 2, CTX_CELL_SIZE = 32 };

/* Writes one of a group's values in full, and returns its length. */
size_t ctx_format_cell(char *cell, const struct ctx_selection *selection, const uint64_t *values,
                       uint32_t metric);

struct ctx_text_columns {
  const struct ctx_selection *selection;
  int *widths;     /* For each metric, with the gap before it. */
  double *weights; /* For each metric, the sum of its cells. */
  uint32_t *shown; /* The metric that sorts, then the others in their own order. */
  uint32_t count;
  uint32_t hidden; /* How many have values, and no room. */
};

void ctx_text_columns_init(struct ctx_text_columns *columns, const struct ctx_selection *selection);

/* Takes note of a cell's length and magnitude. */
void ctx_text_columns_add(struct ctx_text_columns *columns, uint32_t metric, size_t length,
                          double magnitude);

/* Chooses the columns that the options name, or else those that fit beside `taken` characters. */
void ctx_text_columns_fit(struct ctx_text_columns *columns, size_t taken);

void ctx_print_hidden_columns(struct ctx_printer *printer, const struct ctx_text_columns *columns);

/* Whether one of some patterns, with commas between, matches "METRIC" or "ANALYSIS.METRIC". */
bool ctx_names_metric(struct ctx_arena *arena, const char *patterns, const char *analysis,
                      const char *metric);

#endif
