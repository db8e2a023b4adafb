#include "common/report/text_columns.h"

#include "common/support/glob.h"
#include "common/support/sort.h"

#include <string.h>

enum { WIDTH = 76 };

size_t ctx_format_cell(char *cell, const struct ctx_selection *s, const uint64_t *values,
                       uint32_t metric) {
  if (s->analysis->metrics[metric].combine == CTXSAN_RATIO)
    return ctx_format(cell, CTX_CELL_SIZE, "%.3f", ctx_real_value(s, values, metric));
  return ctx_format(cell, CTX_CELL_SIZE, "%'lu", values[metric]);
}

void ctx_text_columns_init(struct ctx_text_columns *c, const struct ctx_selection *s) {
  uint32_t count = s->analysis->metric_count;
  *c = (struct ctx_text_columns){.selection = s,
                                 .widths = CTX_NEW(s->arena, int, count),
                                 .weights = CTX_NEW(s->arena, double, count),
                                 .shown = CTX_NEW(s->arena, uint32_t, count)};
  for (uint32_t metric = 0; metric < count; metric++)
    ctx_text_columns_add(c, metric, strlen(ctx_metric_name(s, metric)), 0);
}

void ctx_text_columns_add(struct ctx_text_columns *c, uint32_t metric, size_t length,
                          double magnitude) {
  int width = (int)length + CTX_COLUMN_GAP;
  c->widths[metric] = width > c->widths[metric] ? width : c->widths[metric];
  c->weights[metric] += magnitude;
}

bool ctx_names_metric(struct ctx_arena *arena, const char *patterns, const char *analysis,
                      const char *metric) {
  const char *whole = ctx_arena_format(arena, "%s.%s", analysis, metric);
  for (size_t length; *patterns; patterns += length + (patterns[length] != '\0')) {
    length = strcspn(patterns, ",");
    const char *pattern = ctx_arena_string(arena, patterns, length);
    if (ctx_glob(pattern, strchr(pattern, '.') ? whole : metric, 0))
      return true;
  }
  return false;
}

/* Beside l1_misses, l2_misses says the most, and then its own parts, such as l1_cold. */
static int kinship(const struct ctx_selection *s, uint32_t metric) {
  const char *name = ctx_metric_name(s, metric), *main = ctx_metric_name(s, s->sort);
  size_t first = strcspn(main, "_");
  bool same_unit = s->analysis->metrics[metric].unit == s->analysis->metrics[s->sort].unit;
  if (main[first] && !strcmp(name + strcspn(name, "_"), main + first))
    return 2;
  return same_unit && main[first] && !strncmp(name, main, first + 1);
}

static int most_telling_first(const void *a, const void *b, void *columns) {
  const struct ctx_text_columns *c = columns;
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  int order = kinship(c->selection, j) - kinship(c->selection, i);
  if (!order)
    order = CTX_ORDER(c->weights[j], c->weights[i]);
  return order ? order : CTX_ORDER(i, j);
}

static int by_index(const void *a, const void *b, void *unused) {
  (void)unused;
  return CTX_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void ctx_text_columns_fit(struct ctx_text_columns *c, size_t taken) {
  const struct ctx_selection *s = c->selection;
  const char *patterns = s->options->metrics;
  c->shown[c->count++] = s->sort;
  for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++)
    if (metric != s->sort &&
        (patterns ? ctx_names_metric(s->arena, patterns, s->name, ctx_metric_name(s, metric))
                  : c->weights[metric] > 0))
      c->shown[c->count++] = metric;
  if (patterns)
    return;
  ctx_sort(c->shown + 1, c->count - 1, sizeof *c->shown, most_telling_first, c);
  uint32_t fitting = 1;
  taken += (size_t)c->widths[s->sort];
  while (fitting < c->count && (taken += (size_t)c->widths[c->shown[fitting]]) <= WIDTH)
    fitting++;
  c->hidden = c->count - fitting;
  c->count = fitting;
  ctx_sort(c->shown + 1, c->count - 1, sizeof *c->shown, by_index, NULL);
}

void ctx_print_hidden_columns(struct ctx_printer *p, const struct ctx_text_columns *c) {
  if (c->hidden)
    ctx_print(p, CTX_FAINT, "%*sNo room for %u more metric%s; --metrics=%s shows %s.\n",
              CTX_COLUMN_GAP, "", c->hidden, ctx_plural(c->hidden),
              ctx_metric_name(c->selection, c->shown[c->count]),
              c->hidden > 1 ? "one, and --metrics='*' all" : "it");
}
