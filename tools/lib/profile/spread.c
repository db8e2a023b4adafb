#include "lib/profile/spread.h"

#include <string.h>

const enum ctx_report_by ctx_spread_tables[CTX_SPREAD_GROUPINGS] = {
    [CTX_SPREAD_CONTEXT] = CTX_BY_CONTEXT,
    [CTX_SPREAD_LINE] = CTX_BY_LINE,
    [CTX_SPREAD_FUNCTION] = CTX_BY_FUNCTION,
    [CTX_SPREAD_FUNCTION_INCLUSIVE] = CTX_BY_FUNCTION,
};

struct ctx_spread_key ctx_spread_key(const struct ctx_profile *p,
                                     const struct ctx_profile_spread *s) {
  const struct ctx_profile_context *c = &p->contexts[s->group.context];
  /* A later release may have more groupings. */
  enum ctx_report_by by =
      s->grouping < CTX_SPREAD_GROUPINGS ? ctx_spread_tables[s->grouping] : CTX_BY_CONTEXT;
  return (struct ctx_spread_key){s->grouping, s->metric,
                                 ctx_flat_table_key(by, &s->group, c, &p->functions[c->function],
                                                    &p->objects[s->group.object])};
}

/* A view that leaves some rows out shows another value than the one that was spread. */
static const struct ctx_profile_spread *find(const struct ctx_selection *s,
                                             struct ctx_profile_spread wanted, uint64_t shown) {
  struct ctx_spread_key key = ctx_spread_key(s->profile, &wanted);
  bool is_maximum = s->analysis->metrics[wanted.metric].combine == CTXSAN_MAXIMUM;
  uint32_t low = 0, high = s->profile->processes > 1 ? s->analysis->spread_count : 0;
  while (low < high && !s->options->one_thread) {
    uint32_t middle = low + (high - low) / 2;
    const struct ctx_profile_spread *spread = &s->analysis->spreads[middle];
    struct ctx_spread_key known = ctx_spread_key(s->profile, spread);
    int order = memcmp(&known, &key, sizeof key);
    if (!order)
      return shown == (is_maximum ? spread->maximum : spread->sum) ? spread : NULL;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

const struct ctx_profile_spread *ctx_total_spread(const struct ctx_selection *s, uint32_t metric) {
  return find(s, (struct ctx_profile_spread){.grouping = CTX_SPREAD_TOTAL, .metric = metric},
              s->totals[metric]);
}

/* CTX_SPREAD_TOTAL if the table's groups have no spreads. */
static enum ctx_spread_grouping grouping_of(const struct ctx_flat_table *table) {
  const struct ctx_selection *s = table->selection;
  if ((s->options->earlier && s->has_pairs) || table->parents || s->sort != s->rank)
    return CTX_SPREAD_TOTAL;
  for (enum ctx_spread_grouping i = CTX_SPREAD_CONTEXT; i < CTX_SPREAD_GROUPINGS; i++)
    if (table->by == ctx_spread_tables[i] &&
        s->options->inclusive == (i == CTX_SPREAD_FUNCTION_INCLUSIVE))
      return i;
  return CTX_SPREAD_TOTAL;
}

bool ctx_flat_table_has_spreads(const struct ctx_flat_table *table) {
  return grouping_of(table) != CTX_SPREAD_TOTAL;
}

const struct ctx_profile_spread *ctx_group_spread(const struct ctx_flat_table *table,
                                                  uint32_t group) {
  const struct ctx_selection *s = table->selection;
  struct ctx_profile_spread wanted = {
      .grouping = grouping_of(table), .metric = s->rank, .group = table->groups[group]};
  return wanted.grouping == CTX_SPREAD_TOTAL
             ? NULL
             : find(s, wanted, ctx_flat_table_values(table, group)[s->rank]);
}

double ctx_spread_mean(const struct ctx_selection *s, const struct ctx_profile_spread *spread) {
  return ctx_share(spread->sum, s->profile->processes);
}
