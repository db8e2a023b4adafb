/* text_table.c: grouped rows as columns of exact numbers. */
#include "common/profile/metric.h"
#include "common/report/names.h"
#include "common/report/printer.h"
#include "common/report/table.h"
#include "common/report/text_columns.h"

#include <string.h>

enum { PATH_FRAMES = 4, BRANCH_WIDTH = 20 };

struct layout {
  struct ctx_printer *printer;
  const struct ctx_flat_table *table;
  ctx_cells_printer *more;
  struct ctx_text_columns columns;
  int share_width, self_width; /* 0 hides either. */
};

static void measure(struct layout *l) {
  const struct ctx_flat_table *table = l->table;
  const struct ctx_selection *s = table->selection;
  char cell[CTX_CELL_SIZE];
  size_t self = strlen("self");
  ctx_text_columns_init(&l->columns, s);
  for (uint32_t i = 0; i < table->ordered; i++) {
    const uint64_t *values = ctx_flat_table_values(table, table->order[i]);
    for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++)
      ctx_text_columns_add(&l->columns, metric, ctx_format_cell(cell, s, values, metric),
                           ctx_real_value(s, values, metric));
    size_t length =
        table->self ? ctx_format_cell(cell, s, ctx_flat_table_self(table, table->order[i]), s->sort)
                    : 0;
    self = length > self ? length : self;
  }
  l->self_width = table->self ? (int)self + CTX_COLUMN_GAP : 0;
  if (s->analysis->metrics[s->sort].combine != CTXSAN_RATIO)
    l->share_width = (int)strlen(">99.9%") + CTX_COLUMN_GAP;
  ctx_text_columns_fit(&l->columns, (size_t)l->share_width + (size_t)l->self_width +
                                        (table->parents ? BRANCH_WIDTH : 0));
}

static void print_path(struct ctx_printer *p, uint32_t context) {
  const struct ctx_profile *profile = p->view->profile;
  const struct ctx_report_options *options = p->view->options;
  const char *callee = ctx_tree_callee(&p->view->tree, context);
  ctx_print_frame(p, context);
  if (*callee)
    ctx_print(p, CTX_PLAIN, " (%s)", callee);
  for (int shown = 1; (context = profile->contexts[context].parent); shown++) {
    if (!options->all && !options->unfolded)
      context = p->view->tree.sites[context];
    ctx_print(p, CTX_MARGIN, " < ");
    if (shown == PATH_FRAMES && !options->all) {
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

void ctx_print_subject(struct ctx_printer *p, const struct ctx_profile_row *row,
                       enum ctx_report_by by) {
  const struct ctx_profile *profile = p->view->profile;
  const struct ctx_profile_context *c = &profile->contexts[row->context];
  const struct ctx_profile_function *f = &profile->functions[c->function];
  if (by == CTX_BY_CONTEXT) {
    print_context(p, row);
  } else if (by == CTX_BY_LINE) {
    ctx_print_frame(p, row->context);
    ctx_print(p, CTX_PLAIN, "\n");
  } else if (by == CTX_BY_FUNCTION) {
    ctx_print(p, CTX_PLAIN, "%s", ctx_function_name(p, row->context));
    ctx_print(p, CTX_FAINT, f->file ? " %s:%u\n" : "\n", ctx_base_name(profile->strings[f->file]),
              f->line);
  } else if (by == CTX_BY_FILE) {
    ctx_print(p, CTX_PLAIN, "%s\n",
              c->file ? ctx_near_path(p, profile->strings[c->file])
                      : ctx_short_place(p, row->context));
  } else if (by == CTX_BY_MODULE) {
    uint32_t module = ctx_module_name(profile, f);
    ctx_print(p, CTX_PLAIN, "%s\n",
              module ? ctx_near_path(p, profile->strings[module]) : "<unknown>");
  } else {
    ctx_print(p, CTX_PLAIN, "%s\n", ctx_object_text(p, row->object, by == CTX_BY_FIELD));
  }
}

/* For no group, the headings. */
static void print_numbers(const struct layout *l, uint32_t group) {
  const uint64_t *values = group == CTX_NO_GROUP ? NULL : ctx_flat_table_values(l->table, group);
  const uint64_t *self = values && l->table->self ? ctx_flat_table_self(l->table, group) : NULL;
  const struct ctx_selection *s = l->table->selection;
  struct ctx_printer *p = l->printer;
  enum ctx_ink ink = values ? CTX_PLAIN : CTX_STRONG;
  char cell[CTX_CELL_SIZE];
  for (uint32_t i = 0; i < l->columns.count; i++) {
    uint32_t metric = l->columns.shown[i];
    if (values)
      ctx_format_cell(cell, s, values, metric);
    ctx_print(p, ink, "%*s", l->columns.widths[metric], values ? cell : ctx_metric_name(s, metric));
    if (!i && l->share_width)
      ctx_print(p, ink, "%*s", l->share_width,
                values ? ctx_percent(s->arena, ctx_share(values[metric], s->totals[metric]))
                       : "share");
    if (!i && self)
      ctx_format_cell(cell, s, self, metric);
    if (!i && l->self_width)
      ctx_print(p, ink, "%*s", l->self_width, self ? cell : "self");
    if (!i && l->more)
      l->more(p, l->table, group);
  }
  ctx_print_to(p, p->column + CTX_COLUMN_GAP);
}

void ctx_print_table_title(struct ctx_printer *p, const struct ctx_selection *s,
                           enum ctx_report_by by, bool is_empty) {
  static const char *const trees[] = {[CTX_TREE_TOP_DOWN] = ", callees below callers",
                                      [CTX_TREE_BOTTOM_UP] = ", callers below callees"};
  const struct ctx_report_options *options = s->options;
  ctx_print(p, CTX_FAULT, "%s", s->name);
  ctx_print(p, CTX_STRONG, " by %s%s", ctx_report_by_names[by],
            options->tree        ? trees[options->tree]
            : options->inclusive ? ", callees included"
                                 : "");
  if (s->has_pairs && options->earlier)
    ctx_print(p, CTX_FAINT, " (of the earlier access)");
  else if (s->analysis->flags & CTX_ANALYSIS_BLAMES_EARLIER && by != CTX_BY_CONTEXT &&
           !ctx_is_by_data(by))
    ctx_print(p, CTX_FAINT, " (of the later access; --earlier shows the wasted one)");
  ctx_print(p, CTX_PLAIN, is_empty ? ": no rows\n" : "\n");
}

void ctx_print_table(struct ctx_printer *p, const struct ctx_flat_table *table,
                     const char *const *branches, ctx_cells_printer *more) {
  ctx_print_table_title(p, table->selection, table->by, !table->listed);
  if (!table->listed)
    return;
  struct layout layout = {.printer = p, .table = table, .more = more};
  measure(&layout);
  print_numbers(&layout, CTX_NO_GROUP);
  ctx_print(p, CTX_STRONG, "%s\n", ctx_report_by_names[table->by]);
  for (uint32_t i = 0; i < table->ordered && !p->view->out->error; i++) {
    uint32_t group = table->order[i];
    print_numbers(&layout, group);
    if (branches)
      ctx_print(p, CTX_MARGIN, "%s", branches[group]);
    ctx_print_subject(p, &table->groups[group],
                      branches && table->by == CTX_BY_CONTEXT ? CTX_BY_LINE : table->by);
  }
  if (table->ordered < table->listed && branches)
    ctx_print(p, CTX_FAINT, "%*s... and lighter nodes, which --top shows\n", CTX_COLUMN_GAP, "");
  else if (table->ordered < table->listed)
    ctx_print(p, CTX_FAINT, "%*s... and %'u more\n", CTX_COLUMN_GAP, "",
              table->listed - table->ordered);
  ctx_print_hidden_columns(p, &layout.columns);
}
