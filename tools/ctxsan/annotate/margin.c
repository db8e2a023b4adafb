/* margin.c: the numbers beside the source, taken from tables by line. */
#include "ctxsan/annotate/annotate.h"

#include "common/profile/metric.h"
#include "common/report/text_columns.h"
#include "common/support/sort.h"

#include <string.h>

enum { SOURCE_WIDTH = 26 };

struct builder {
  struct ctx_margin *margin;
  const struct ctx_view *view;
  struct ctx_map positions; /* From a file and a line to its index, plus one. */
};

static const struct ctx_flat_table *table_of(const struct ctx_selection *whole, bool earlier) {
  struct ctx_arena *arena = whole->arena;
  struct ctx_report_options *options = CTX_NEW(arena, struct ctx_report_options, 1);
  struct ctx_selection *s = CTX_NEW(arena, struct ctx_selection, 1);
  struct ctx_flat_table *table = CTX_NEW(arena, struct ctx_flat_table, 1);
  *options = *whole->options;
  options->earlier = earlier;
  *s = *whole;
  s->options = options;
  ctx_flat_table_gather(table, s, CTX_BY_LINE);
  ctx_flat_table_order(table, ctx_shown_count(options, table->listed, CTX_DEFAULT_ROWS), NULL);
  return table;
}

static struct ctx_margin_line *line_of(struct builder *b, const struct ctx_flat_table *table,
                                       uint32_t group) {
  const struct ctx_profile_context *c = &b->view->profile->contexts[table->groups[group].context];
  struct ctx_margin *m = b->margin;
  if (!c->file || !c->line)
    return NULL;
  uint64_t *position = ctx_map_at(b->view->arena, &b->positions, ctx_pair(c->file, c->line));
  if (!*position) {
    *CTX_PUSH(b->view->arena, m->lines, m->line_count) =
        (struct ctx_margin_line){c->file, c->line, 0};
    *position = m->line_count;
  }
  return &m->lines[*position - 1];
}

static void add_column(struct builder *b, const struct ctx_flat_table *table, uint32_t metric,
                       const char *heading) {
  const struct ctx_selection *s = table->selection;
  struct ctx_margin *m = b->margin;
  bool is_first =
      !m->column_count || m->columns[m->column_count - 1].table->selection->name != s->name;
  size_t width = is_first && strlen(s->name) > strlen(heading) ? strlen(s->name) : strlen(heading);
  for (uint32_t group = 0; group < table->group_count; group++) {
    char cell[CTX_CELL_SIZE];
    const uint64_t *values = ctx_flat_table_values(table, group);
    if (ctx_real_value(s, values, metric) == 0 || !line_of(b, table, group))
      continue;
    size_t length = ctx_format_cell(cell, s, values, metric);
    width = length > width ? length : width;
  }
  *CTX_PUSH(s->arena, m->columns, m->column_count) =
      (struct ctx_margin_column){table, metric, heading, (int)width + CTX_COLUMN_GAP};
  m->width += width + CTX_COLUMN_GAP;
}

static void weigh_lines(struct builder *b, const struct ctx_flat_table *table) {
  const double least = 1e-9; /* For a line that has only another metric. */
  const struct ctx_selection *s = table->selection;
  for (uint32_t i = 0; i < table->ordered; i++) {
    struct ctx_margin_line *line = line_of(b, table, table->order[i]);
    if (line)
      line->weight += least + ctx_share(ctx_flat_table_values(table, table->order[i])[s->sort],
                                        s->totals[s->sort]);
  }
}

/* The metrics that were named; or else an analysis's main one, and if it is alone, what fits. */
static struct ctx_text_columns choose_metrics(const struct builder *b,
                                              const struct ctx_selection *s) {
  const char *patterns = s->options->metrics;
  struct ctx_text_columns c;
  ctx_text_columns_init(&c, s);
  for (uint32_t i = 0; i < s->analysis->metric_count && b->view->selection_count == 1; i++) {
    char cell[CTX_CELL_SIZE];
    ctx_text_columns_add(&c, i, ctx_format_cell(cell, s, s->totals, i),
                         ctx_real_value(s, s->totals, i));
  }
  ctx_text_columns_fit(&c, SOURCE_WIDTH);
  if (patterns && !ctx_names_metric(s->arena, patterns, s->name, ctx_metric_name(s, s->sort))) {
    c.shown++;
    c.count--;
  }
  return c;
}

/* Waste stands at the access that is to blame. If that is the earlier one, its partner is shown in
 * a column of its own, since a table by line has it there. */
static void add_analysis(struct builder *b, const struct ctx_selection *s) {
  struct ctx_text_columns chosen = choose_metrics(b, s);
  if (!chosen.count)
    return;
  bool blames_earlier = s->has_pairs && s->analysis->flags & CTX_ANALYSIS_BLAMES_EARLIER;
  const struct ctx_flat_table *table = table_of(s, s->options->earlier || blames_earlier);
  for (uint32_t i = 0; i < chosen.count; i++)
    add_column(b, table, chosen.shown[i], ctx_metric_name(s, chosen.shown[i]));
  weigh_lines(b, table);
  if (!blames_earlier || s->options->earlier || s->options->metrics)
    return;
  table = table_of(s, false);
  add_column(b, table, s->sort, "as later");
  weigh_lines(b, table);
}

static int in_source_order(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct ctx_margin_line *x = a, *y = b;
  return CTX_ORDER(ctx_pair(x->file, x->line), ctx_pair(y->file, y->line));
}

void ctx_margin_init(struct ctx_margin *margin, const struct ctx_view *view) {
  *margin = (struct ctx_margin){0};
  struct builder b = {.margin = margin, .view = view};
  for (uint32_t i = 0; i < view->selection_count; i++)
    add_analysis(&b, &view->selections[i]);
  ctx_sort(margin->lines, margin->line_count, sizeof *margin->lines, in_source_order, NULL);
}

void ctx_print_margin_headings(struct ctx_printer *p, const struct ctx_margin *m) {
  const char *last = NULL;
  size_t end = 0;
  for (const struct ctx_margin_column *c = m->columns; c < m->columns + m->column_count; c++) {
    const char *name = c->table->selection->name;
    end += (size_t)c->width;
    if (name != last) {
      ctx_print_to(p, end - strlen(name));
      ctx_print(p, CTX_FAULT, "%s", name);
    }
    last = name;
  }
  ctx_print(p, CTX_PLAIN, "\n");
  for (const struct ctx_margin_column *c = m->columns; c < m->columns + m->column_count; c++)
    ctx_print(p, CTX_STRONG, "%*s", c->width, c->heading);
  ctx_print(p, CTX_PLAIN, "\n");
}

void ctx_print_margin(struct ctx_printer *p, const struct ctx_margin *m,
                      const struct ctx_margin_line *line) {
  const double heavy = 0.05; /* Of the total: a cell that stands out. */
  for (const struct ctx_margin_column *c = m->columns; line && c < m->columns + m->column_count;
       c++) {
    const struct ctx_selection *s = c->table->selection;
    struct ctx_flat_table_key key = ctx_flat_table_key(
        CTX_BY_LINE, NULL, &(struct ctx_profile_context){.file = line->file, .line = line->line},
        NULL, NULL);
    uint32_t group = ctx_flat_table_find(c->table, &key);
    const uint64_t *values = group == CTX_NO_GROUP ? NULL : ctx_flat_table_values(c->table, group);
    char cell[CTX_CELL_SIZE] = ".";
    enum ctx_ink ink = CTX_FAINT;
    if (values && ctx_real_value(s, values, c->metric) > 0) {
      ctx_format_cell(cell, s, values, c->metric);
      ink = ctx_share(values[c->metric], s->totals[c->metric]) >= heavy ? CTX_WARNING : CTX_PLAIN;
    }
    ctx_print(p, ink, "%*s", c->width, cell);
  }
  ctx_print_to(p, m->width);
}
