/* text_table.c: the rows that changed, as columns of signed numbers. */
#include "ctxsan/diff/render.h"

#include "common/report/text_columns.h"
#include "common/support/sort.h"

#include <math.h>
#include <string.h>

enum { STATUS_WIDTH = sizeof "shrank" - 1 };

struct layout {
  struct ctx_printer *printers;
  struct ctx_diff_table table;
  const struct ctx_selection *selection;
  struct ctx_text_columns columns;
  int side_width;
};

static size_t format_change(char *cell, const struct ctx_selection *s,
                            const uint64_t *const values[CTX_SIDES], uint32_t metric) {
  double change = ctx_change_of(s, values, metric);
  const char *sign = change < 0 ? "-" : change > 0 ? "+" : "";
  if (s->analysis->metrics[metric].combine == CTXSAN_RATIO)
    return ctx_format(cell, CTX_CELL_SIZE, "%s%.3f", sign, fabs(change));
  return ctx_format(cell, CTX_CELL_SIZE, "%s%'lu", sign,
                    ctx_distance(values[CTX_BEFORE][metric], values[CTX_AFTER][metric]));
}

static void measure(struct layout *l, uint32_t shown) {
  const struct ctx_selection *s = l->selection;
  size_t widest = strlen("before");
  ctx_text_columns_init(&l->columns, s);
  for (uint32_t i = 0; i < shown; i++) {
    char cell[CTX_CELL_SIZE];
    const uint64_t *values[CTX_SIDES];
    ctx_diff_row_values(&l->table, &l->table.rows[i], values);
    for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++)
      ctx_text_columns_add(&l->columns, metric, format_change(cell, s, values, metric),
                           fabs(ctx_change_of(s, values, metric)));
    for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
      size_t length = ctx_format_cell(cell, s, values[side], s->sort);
      widest = length > widest ? length : widest;
    }
  }
  l->side_width = (int)widest + CTX_COLUMN_GAP;
  ctx_text_columns_fit(&l->columns, CTX_SIDES * (size_t)l->side_width + STATUS_WIDTH);
}

/* With no row, the headings. */
static void print_row(const struct layout *l, const struct ctx_diff_row *row) {
  const struct ctx_selection *s = l->selection;
  enum ctx_side shown = row ? ctx_diff_row_side(row) : CTX_AFTER;
  struct ctx_printer *p = &l->printers[shown];
  enum ctx_ink ink = row ? CTX_PLAIN : CTX_STRONG;
  char cell[CTX_CELL_SIZE];
  const uint64_t *values[CTX_SIDES];
  if (row)
    ctx_diff_row_values(&l->table, row, values);
  for (uint32_t i = 0; i < l->columns.count; i++) {
    uint32_t metric = l->columns.shown[i];
    if (row)
      format_change(cell, s, values, metric);
    ctx_print(p, ink, "%*s", l->columns.widths[metric], row ? cell : ctx_metric_name(s, metric));
    for (enum ctx_side side = 0; side < CTX_SIDES && !i; side++) {
      if (row)
        ctx_format_cell(cell, s, values[side], metric);
      ctx_print(p, row ? CTX_FAINT : ink, "%*s", l->side_width, row ? cell : ctx_side_names[side]);
    }
  }
  const struct ctx_flat_table *table = &l->table.tables[shown];
  if (!row) {
    ctx_print(p, ink, "  %-*s  %s\n", STATUS_WIDTH, "", ctx_report_by_names[table->by]);
    return;
  }
  enum ctx_status status = ctx_diff_row_status(&l->table, row);
  ctx_print(p, status <= CTX_GREW ? CTX_FAULT : CTX_HELP, "  %-*s  ", STATUS_WIDTH,
            ctx_status_names[status]);
  ctx_print_subject(p, &table->groups[row->groups[shown]], table->by);
}

void ctx_print_diff_table(struct ctx_printer *printers, const struct ctx_diff *diff,
                          const struct ctx_diff_analysis *analysis, enum ctx_report_by by) {
  struct ctx_printer *p = &printers[CTX_AFTER];
  struct layout l = {.printers = printers, .selection = analysis->sides[CTX_AFTER]};
  ctx_diff_table_gather(&l.table, diff, analysis, by);
  uint32_t count = l.table.row_count,
           shown = ctx_shown_count(diff->options, count, CTX_DEFAULT_ROWS);
  if (diff->options->totals_only && !shown)
    return;
  ctx_print(p, CTX_PLAIN, "\n");
  ctx_print_table_title(p, l.selection, by, !count);
  if (!count)
    return;
  ctx_sort_first(l.table.rows, count, shown, sizeof *l.table.rows, ctx_diff_row_compare, &l.table);
  measure(&l, shown);
  print_row(&l, NULL);
  for (uint32_t i = 0; i < shown && !p->view->out->error; i++)
    print_row(&l, &l.table.rows[i]);
  if (shown < count)
    ctx_print(p, CTX_FAINT, "%*s... and %'u more\n", CTX_COLUMN_GAP, "", count - shown);
  ctx_print_hidden_columns(p, &l.columns);
}
