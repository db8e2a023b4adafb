#include "report/selection.h"

#include "profile/metric.h"
#include "report/unions.h"

#include <string.h>

uint32_t ctx_find_metric(const struct ctx_selection *s, const char *name) {
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    if (!strcmp(s->profile->strings[s->analysis->metrics[i].name], name))
      return i;
  return CTX_NO_METRIC;
}

static uint64_t thread_value(const struct ctx_selection *s, uint32_t row, uint32_t metric) {
  const struct ctx_profile_analysis *a = s->analysis;
  if (s->options->one_thread && a->rows[row].thread != s->options->thread)
    return 0;
  return a->values[(size_t)row * a->metric_count + metric];
}

static bool is_suppressed(const struct ctx_selection *s, uint32_t row, uint32_t metric) {
  const struct ctx_profile_row *r = &s->analysis->rows[row];
  return s->suppressed_contexts && !(s->analysis->metrics[metric].flags & CTX_METRIC_BASE) &&
         (s->suppressed_contexts[r->context] || s->suppressed_contexts[r->earlier]);
}

uint64_t ctx_selected_value(const struct ctx_selection *s, uint32_t row, uint32_t metric) {
  return is_suppressed(s, row, metric) ? 0 : thread_value(s, row, metric);
}

bool ctx_worth_listing(const struct ctx_selection *s, const uint64_t *values) {
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    if (values[i] && !(s->analysis->metrics[i].flags & CTX_METRIC_BASE))
      return true;
  return false;
}

double ctx_real_value(const struct ctx_selection *s, const uint64_t *values, uint32_t metric) {
  const struct ctx_profile_metric *m = &s->analysis->metrics[metric];
  return m->combine == CTXSAN_RATIO ? ctx_share(values[m->numerator], values[m->denominator])
                                    : (double)values[metric];
}

static uint64_t *add_up(const struct ctx_selection *s, bool suppressed) {
  const struct ctx_profile_analysis *a = s->analysis;
  uint64_t *totals = CTX_NEW(s->arena, uint64_t, a->metric_count);
  if (suppressed && !s->suppressed_contexts)
    return totals;
  struct ctx_union sets = {.arena = s->arena, .profile = s->profile};
  for (uint32_t metric = 0; metric < a->metric_count; metric++) {
    bool is_union = a->metrics[metric].combine == CTXSAN_UNION;
    for (uint32_t row = 0; row < a->row_count; row++) {
      uint64_t value =
          is_suppressed(s, row, metric) == suppressed ? thread_value(s, row, metric) : 0;
      if (is_union)
        ctx_union_add(&sets, value);
      else
        totals[metric] = ctx_combine(&a->metrics[metric], totals[metric], value);
    }
    if (is_union)
      totals[metric] = ctx_union_take(&sets);
  }
  return totals;
}

static bool hides_something(const struct ctx_selection *s, uint32_t row) {
  for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++)
    if (is_suppressed(s, row, metric) && thread_value(s, row, metric))
      return true;
  return false;
}

static uint32_t find_rank(const struct ctx_selection *s) {
  static const char *const preferred[] = {"wasted", "instructions", "l1_misses", "mispredicted"};
  for (size_t i = 0; i < sizeof preferred / sizeof *preferred; i++) {
    uint32_t metric = ctx_find_metric(s, preferred[i]);
    if (metric != CTX_NO_METRIC)
      return metric;
  }
  return 0;
}

void ctx_select(struct ctx_selection *s, struct ctx_arena *arena, const struct ctx_profile *profile,
                const struct ctx_profile_analysis *analysis,
                const struct ctx_report_options *options) {
  *s = (struct ctx_selection){.arena = arena,
                              .profile = profile,
                              .analysis = analysis,
                              .options = options,
                              .name = profile->strings[analysis->name],
                              .base = CTX_NO_METRIC};
  s->rank = find_rank(s);
  for (uint32_t i = analysis->metric_count; i--;)
    if (analysis->metrics[i].flags & CTX_METRIC_BASE)
      s->base = i;
  for (uint32_t row = 0; row < analysis->row_count && !s->has_pairs; row++)
    s->has_pairs = analysis->rows[row].earlier;
  if (options->suppressions)
    s->suppressed_contexts =
        ctx_suppressed_contexts(arena, options->suppressions, profile, s->name);
  for (uint32_t row = 0; row < analysis->row_count && s->suppressed_contexts; row++)
    s->suppressed_rows += hides_something(s, row);
  s->totals = add_up(s, false);
  s->suppressed = add_up(s, true);
}
