/* text_table.c: grouped rows as columns of exact numbers. */
#include "profile/metric.h"
#include "report/names.h"
#include "report/printer.h"
#include "report/spread.h"
#include "report/table.h"

#include <string.h>

enum { GAP = 2, SHARE_WIDTH = sizeof ">99.9%" - 1, CELL_SIZE = 32, PATH_FRAMES = 4 };

struct columns {
  struct ctx_printer *printer;
  const struct ctx_table *table;
  size_t *widths; /* For each metric; 0 hides one that no row has. */
};

static size_t format_cell(char *cell, const struct ctx_table *table, uint32_t group,
                          uint32_t metric) {
  const uint64_t *values = ctx_table_values(table, group);
  if (table->selection->analysis->metrics[metric].combine == CTXSAN_RATIO)
    return ctx_format(cell, CELL_SIZE, "%.3f", ctx_real_value(table->selection, values, metric));
  return ctx_format(cell, CELL_SIZE, "%'lu", values[metric]);
}

static size_t *measure(const struct ctx_table *table, uint32_t shown) {
  const struct ctx_selection *s = table->selection;
  size_t *widths = CTX_NEW(s->arena, size_t, s->analysis->metric_count);
  for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++) {
    size_t width = strlen(s->profile->strings[s->analysis->metrics[metric].name]);
    bool used = metric == s->rank;
    for (uint32_t i = 0; i < shown; i++) {
      char cell[CELL_SIZE];
      size_t length = format_cell(cell, table, table->order[i], metric);
      width = length > width ? length : width;
      used |= ctx_real_value(s, ctx_table_values(table, table->order[i]), metric) > 0;
    }
    widths[metric] = used ? width + GAP : 0;
  }
  return widths;
}

/* The ranking metric comes first, and the others keep their order. */
static uint32_t metric_in_column(const struct ctx_selection *s, uint32_t column) {
  return !column ? s->rank : column <= s->rank ? column - 1 : column;
}

static void print_path(struct ctx_printer *p, uint32_t context) {
  const struct ctx_profile *profile = p->view->profile;
  const char *callee = ctx_tree_callee(&p->view->tree, context);
  ctx_print_frame(p, context);
  if (*callee)
    ctx_print(p, CTX_PLAIN, " (%s)", callee);
  for (int shown = 1; (context = profile->contexts[context].parent); shown++) {
    ctx_print(p, CTX_MARGIN, " < ");
    if (shown == PATH_FRAMES && !p->view->options->all) {
      ctx_print(p, CTX_FAINT, "...");
      break;
    }
    ctx_print_frame(p, context);
  }
  ctx_print(p, CTX_PLAIN, "\n");
}

static void print_context(struct ctx_printer *p, const struct ctx_profile_row *row) {
  size_t column = p->column;
  print_path(p, row->context);
  if (row->earlier) {
    ctx_print_to(p, column);
    ctx_print(p, CTX_FAINT, "earlier: ");
    print_path(p, row->earlier);
  }
  if (row->object) {
    ctx_print_to(p, column);
    ctx_print(p, CTX_FAINT, "object: ");
    ctx_print(p, CTX_PLAIN, "%s\n", ctx_object_text(p, row->object, true));
  }
  if (row->scope) {
    ctx_print_to(p, column);
    ctx_print(p, CTX_FAINT, "scope: ");
    ctx_print(p, CTX_PLAIN, "%s%s\n", ctx_short_place(p, row->scope),
              row->flags & CTX_ROW_SAME_ITERATION ? ", same iteration" : "");
  }
}

static void print_subject(struct ctx_printer *p, const struct ctx_profile_row *row,
                          enum ctx_report_by by) {
  const struct ctx_profile *profile = p->view->profile;
  if (by == CTX_BY_CONTEXT) {
    print_context(p, row);
  } else if (by == CTX_BY_LINE) {
    ctx_print_frame(p, row->context);
    ctx_print(p, CTX_PLAIN, "\n");
  } else if (by == CTX_BY_FUNCTION) {
    const struct ctx_profile_function *f =
        &profile->functions[profile->contexts[row->context].function];
    ctx_print(p, CTX_PLAIN, "%s", ctx_function_name(p, row->context));
    ctx_print(p, CTX_FAINT, f->file ? " %s:%u\n" : "\n", ctx_base_name(profile->strings[f->file]),
              f->line);
  } else {
    ctx_print(p, CTX_PLAIN, "%s\n", ctx_object_text(p, row->object, by == CTX_BY_FIELD));
  }
}

static void print_row(const struct columns *c, uint32_t group) {
  const struct ctx_selection *s = c->table->selection;
  for (uint32_t column = 0; column < s->analysis->metric_count; column++) {
    uint32_t metric = metric_in_column(s, column);
    char cell[CELL_SIZE];
    format_cell(cell, c->table, group, metric);
    if (c->widths[metric])
      ctx_print(c->printer, CTX_PLAIN, "%*s", (int)c->widths[metric], cell);
    if (metric == s->rank) {
      double share = ctx_share(ctx_table_values(c->table, group)[metric], s->totals[metric]);
      ctx_print(c->printer, CTX_PLAIN, "%*s", SHARE_WIDTH + GAP, ctx_percent(s->arena, share));
      ctx_print_spread_cells(c->printer, c->table, group);
    }
  }
  ctx_print_to(c->printer, c->printer->column + GAP);
  print_subject(c->printer, &c->table->groups[group], c->table->by);
}

static void print_header(const struct columns *c) {
  const struct ctx_selection *s = c->table->selection;
  for (uint32_t column = 0; column < s->analysis->metric_count; column++) {
    uint32_t metric = metric_in_column(s, column);
    if (c->widths[metric])
      ctx_print(c->printer, CTX_STRONG, "%*s", (int)c->widths[metric],
                s->profile->strings[s->analysis->metrics[metric].name]);
    if (metric == s->rank) {
      ctx_print(c->printer, CTX_STRONG, "%*s", SHARE_WIDTH + GAP, "share");
      ctx_print_spread_headings(c->printer, c->table);
    }
  }
  ctx_print(c->printer, CTX_STRONG, "%*s%s\n", GAP, "", ctx_report_by_names[c->table->by]);
}

static void print_title(struct ctx_printer *p, const struct ctx_table *table) {
  const struct ctx_selection *s = table->selection;
  ctx_print(p, CTX_FAULT, "%s", s->name);
  ctx_print(p, CTX_STRONG, " by %s%s", ctx_report_by_names[table->by],
            s->options->inclusive ? ", callees included" : "");
  if (s->has_pairs && s->options->earlier)
    ctx_print(p, CTX_FAINT, " (of the earlier access)");
  else if (s->analysis->flags & CTX_ANALYSIS_BLAMES_EARLIER &&
           (table->by == CTX_BY_LINE || table->by == CTX_BY_FUNCTION))
    ctx_print(p, CTX_FAINT, " (of the later access; --earlier shows the wasted one)");
  ctx_print(p, CTX_PLAIN, table->listed ? "\n" : ": no rows\n");
}

void ctx_print_table(struct ctx_printer *p, const struct ctx_selection *s, enum ctx_report_by by) {
  struct ctx_table table;
  ctx_table_build(&table, s, by);
  print_title(p, &table);
  if (!table.listed)
    return;
  uint32_t shown = ctx_shown_count(s->options, table.listed, CTX_DEFAULT_ROWS);
  struct columns columns = {p, &table, measure(&table, shown)};
  print_header(&columns);
  for (uint32_t i = 0; i < shown && !p->view->out->error; i++)
    print_row(&columns, table.order[i]);
  if (shown < table.listed)
    ctx_print(p, CTX_FAINT, "%*s... and %'u more\n", GAP, "", table.listed - shown);
}
