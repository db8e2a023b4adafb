#include "reader/reader.h"

#include "common/report/table.h"
#include "common/report/view.h"

#include <errno.h>
#include <stdlib.h>

struct ctxsan_table {
  struct ctx_arena arena;
  struct ctx_report_options options;
  struct ctx_view view;
  struct ctx_flat_table rows;
};

/* Returns 0 or an error number. */
static int build(struct ctxsan_table *t, const struct ctx_profile *profile) {
  if (_setjmp(t->arena.exhausted))
    return ENOMEM;
  ctx_view_init(&t->view, &t->arena, profile, &t->options, NULL);
  if (!t->view.selection_count)
    return ENOENT;
  ctx_flat_table_build(&t->rows, t->view.selections, t->options.by);
  return 0;
}

struct ctxsan_table *ctxsan_table_new(const struct ctxsan_profile *profile, const char *analysis,
                                      enum ctxsan_table_by by, unsigned flags, int64_t thread) {
  static const enum ctx_report_by groupings[] = {
      [CTXSAN_BY_CONTEXT] = CTX_BY_CONTEXT,   [CTXSAN_BY_LINE] = CTX_BY_LINE,
      [CTXSAN_BY_FUNCTION] = CTX_BY_FUNCTION, [CTXSAN_BY_FILE] = CTX_BY_FILE,
      [CTXSAN_BY_MODULE] = CTX_BY_MODULE,     [CTXSAN_BY_OBJECT] = CTX_BY_OBJECT,
      [CTXSAN_BY_FIELD] = CTX_BY_FIELD};
  const unsigned known = CTXSAN_TABLE_INCLUSIVE | CTXSAN_TABLE_EARLIER | CTXSAN_TABLE_NO_FOLD;
  if (!analysis || (size_t)by >= sizeof groupings / sizeof *groupings || flags & ~known ||
      thread < CTXSAN_ALL_THREADS || thread > UINT32_MAX) {
    errno = EINVAL;
    return NULL;
  }
  struct ctxsan_table *t = calloc(1, sizeof *t);
  if (!t)
    return NULL;
  t->options = (struct ctx_report_options){.analysis = analysis,
                                           .by = groupings[by],
                                           .inclusive = flags & CTXSAN_TABLE_INCLUSIVE,
                                           .earlier = flags & CTXSAN_TABLE_EARLIER,
                                           .unfolded = flags & CTXSAN_TABLE_NO_FOLD,
                                           .one_thread = thread != CTXSAN_ALL_THREADS,
                                           .thread = (uint32_t)thread};
  int error = build(t, &profile->tables);
  if (!error)
    return t;
  ctxsan_table_free(t);
  errno = error;
  return NULL;
}

void ctxsan_table_free(struct ctxsan_table *t) {
  if (t)
    ctx_arena_free(&t->arena);
  free(t);
}

static const struct ctx_profile_metric *metric_at(const struct ctxsan_table *t, size_t metric) {
  const struct ctx_profile_analysis *a = t->rows.selection->analysis;
  return metric < a->metric_count ? &a->metrics[metric] : NULL;
}

const char *ctxsan_table_metric(const struct ctxsan_table *t, size_t metric) {
  return metric_at(t, metric) ? t->view.profile->strings[metric_at(t, metric)->name] : NULL;
}

const char *ctxsan_table_unit(const struct ctxsan_table *t, size_t metric) {
  return metric_at(t, metric) ? t->view.profile->strings[metric_at(t, metric)->unit] : NULL;
}

enum ctxsan_combine ctxsan_table_combine(const struct ctxsan_table *t, size_t metric) {
  return metric_at(t, metric) ? metric_at(t, metric)->combine : CTXSAN_SUM;
}

size_t ctxsan_table_find_metric(const struct ctxsan_table *t, const char *name) {
  uint32_t metric = name ? ctx_find_metric(t->rows.selection, name) : t->rows.selection->sort;
  return metric == CTX_NO_METRIC ? SIZE_MAX : metric;
}

size_t ctxsan_table_rows(const struct ctxsan_table *t) { return t->rows.ordered; }

/* Null if either index is out of range. */
static const uint64_t *values_at(const struct ctxsan_table *t, size_t row, size_t metric) {
  if (!metric_at(t, metric))
    return NULL;
  if (row == CTXSAN_TOTAL)
    return t->rows.selection->totals;
  return row < t->rows.ordered ? ctx_flat_table_values(&t->rows, t->rows.order[row]) : NULL;
}

uint64_t ctxsan_table_value(const struct ctxsan_table *t, size_t row, size_t metric) {
  const uint64_t *values = values_at(t, row, metric);
  return values ? values[metric] : 0;
}

double ctxsan_table_real(const struct ctxsan_table *t, size_t row, size_t metric) {
  const uint64_t *values = values_at(t, row, metric);
  return values ? ctx_real_value(t->rows.selection, values, (uint32_t)metric) : 0;
}

static struct ctx_profile_row member(const struct ctxsan_table *t, size_t row) {
  return row < t->rows.ordered ? t->rows.groups[t->rows.order[row]] : (struct ctx_profile_row){0};
}

uint32_t ctxsan_table_context(const struct ctxsan_table *t, size_t row) {
  return member(t, row).context;
}
uint32_t ctxsan_table_earlier(const struct ctxsan_table *t, size_t row) {
  return member(t, row).earlier;
}
uint32_t ctxsan_table_scope(const struct ctxsan_table *t, size_t row) {
  return member(t, row).scope;
}
uint32_t ctxsan_table_object(const struct ctxsan_table *t, size_t row) {
  return member(t, row).object;
}
