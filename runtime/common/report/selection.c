#include "common/report/selection.h"

#include "common/profile/metric.h"
#include "common/report/advisors.h"
#include "common/report/unions.h"

#include <string.h>

uint32_t ctx_find_metric(const struct ctx_selection *s, const char *name) {
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    if (!strcmp(ctx_metric_name(s, i), name))
      return i;
  return CTX_NO_METRIC;
}

double ctx_real_value(const struct ctx_selection *s, const uint64_t *values, uint32_t metric) {
  const struct ctx_profile_metric *m = &s->analysis->metrics[metric];
  return m->combine == CTXSAN_RATIO ? ctx_share(values[m->numerator], values[m->denominator])
                                    : (double)values[metric];
}

static void combine_rows(const struct ctx_selection *s, enum ctx_row_state state,
                         uint64_t *restrict totals) {
  const struct ctx_profile_analysis *a = s->analysis;
  for (uint32_t row = 0; row < a->row_count; row++)
    for (uint32_t i = 0; i < a->metric_count; i++)
      totals[i] = ctx_combine(&a->metrics[i], totals[i], ctx_value_in_state(s, row, i, state));
}

static uint64_t *add_up(const struct ctx_selection *s, enum ctx_row_state state) {
  const struct ctx_profile_analysis *a = s->analysis;
  uint64_t *totals = CTX_NEW(s->arena, uint64_t, a->metric_count);
  if (state == CTX_ROW_SUPPRESSED && !s->suppressed_rows)
    return totals;
  combine_rows(s, state, totals);
  for (uint32_t metric = 0; metric < a->metric_count; metric++) {
    if (a->metrics[metric].combine != CTXSAN_UNION)
      continue;
    uint32_t *nodes = CTX_NEW(s->arena, uint32_t, a->row_count);
    for (uint32_t row = 0; row < a->row_count; row++)
      nodes[row] = 1;
    struct ctx_union_plan whole = {
        .node_of_row = nodes, .node_count = 2, .group_count = 1, .state = state};
    ctx_measure_union(s, metric, &whole, totals + metric, 1);
    ctx_arena_release(s->arena, nodes, a->row_count, sizeof *nodes);
  }
  return totals;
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

static const bool *matching(const struct ctx_selection *s, const struct ctx_suppressions *rules) {
  return rules ? ctx_suppressed_contexts(s->arena, rules, s->profile, s->name) : NULL;
}

/* A filter goes by the access that is blamed, which has the base metrics too. */
static void judge_rows(struct ctx_selection *s) {
  const struct ctx_report_options *options = s->options;
  const struct ctx_profile_analysis *a = s->analysis;
  const bool *suppressed = matching(s, options->suppressions);
  const bool *focused = matching(s, options->focus), *ignored = matching(s, options->ignore);
  if (!suppressed && !focused && !ignored && !options->one_thread)
    return;
  uint8_t *states = CTX_NEW(s->arena, uint8_t, a->row_count);
  s->row_states = states;
  for (uint32_t i = 0; i < a->row_count; i++) {
    const struct ctx_profile_row *row = &a->rows[i];
    uint32_t blamed = ctx_blamed_context(s, row);
    if ((options->one_thread && row->thread != options->thread) || (focused && !focused[blamed]) ||
        (ignored && ignored[blamed]))
      states[i] = CTX_ROW_LEFT_OUT;
    else if (suppressed && (suppressed[row->context] || suppressed[row->earlier]))
      states[i] = CTX_ROW_SUPPRESSED;
    s->suppressed_rows += ctx_row_has_value(s, i, CTX_ROW_SUPPRESSED);
  }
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
  s->advisor = ctx_advisor_for(arena, profile, analysis);
  s->rank = find_rank(s);
  uint32_t sort = options->sort ? ctx_find_metric(s, options->sort) : CTX_NO_METRIC;
  s->sort = sort == CTX_NO_METRIC ? s->rank : sort;
  for (uint32_t i = analysis->metric_count; i--;)
    if (analysis->metrics[i].flags & CTX_METRIC_BASE)
      s->base = i;
  for (uint32_t row = 0; row < analysis->row_count && !s->has_pairs; row++)
    s->has_pairs = analysis->rows[row].earlier;
  judge_rows(s);
  s->totals = add_up(s, CTX_ROW_SEEN);
  s->suppressed = add_up(s, CTX_ROW_SUPPRESSED);
}
