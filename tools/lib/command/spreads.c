#include "lib/command/spreads.h"

#include "common/profile/metric.h"
#include "common/report/table.h"
#include "common/report/tree.h"
#include "common/support/sort.h"
#include "lib/profile/spread.h"

#include <stdlib.h>
#include <string.h>

struct ctx_spread_list {
  struct ctx_index index;
  uint32_t *processes; /* For each spread, how many had a part in it. The others count as 0. */
};

struct gatherer {
  struct ctx_builder *sum;
  struct ctx_profile_analysis *analysis; /* The sum's. */
  struct ctx_spread_list *list;
  uint32_t processes, rank; /* Of the profile that is added. */
};

static bool spread_matches(const void *gatherer, uint32_t id, const void *key) {
  const struct gatherer *g = gatherer;
  struct ctx_spread_key known = ctx_spread_key(&g->sum->profile, &g->analysis->spreads[id - 1]);
  return !memcmp(&known, key, sizeof known);
}

static void add_spread(const struct gatherer *g, struct ctx_profile_spread added) {
  struct ctx_arena *arena = g->sum->arena;
  struct ctx_profile_analysis *a = g->analysis;
  added.group.context = g->sum->merged.contexts[added.group.context];
  added.group.earlier = g->sum->merged.contexts[added.group.earlier];
  added.group.scope = g->sum->merged.contexts[added.group.scope];
  added.group.object = g->sum->merged.objects[added.group.object];
  struct ctx_spread_key key = ctx_spread_key(&g->sum->profile, &added);
  uint32_t id = ctx_index_intern(arena, &g->list->index, ctx_hash_bytes(&key, sizeof key),
                                 spread_matches, g, &key, a->spread_count + 1);
  if (id > a->spread_count) {
    g->list->processes =
        ctx_arena_grow(arena, g->list->processes, a->spread_count, sizeof(uint32_t));
    *CTX_PUSH(arena, a->spreads, a->spread_count) = added;
  } else {
    struct ctx_profile_spread *known = &a->spreads[id - 1];
    known->sum = ctx_add(known->sum, added.sum);
    if (added.minimum < known->minimum)
      known->minimum = added.minimum;
    if (added.maximum > known->maximum ||
        (added.maximum == known->maximum && added.rank < known->rank)) {
      known->maximum = added.maximum;
      known->rank = added.rank;
    }
  }
  g->list->processes[id - 1] += g->processes;
}

static void add_value(const struct gatherer *g, enum ctx_spread_grouping grouping, uint32_t metric,
                      struct ctx_profile_row group, uint64_t value) {
  if (g->analysis->metrics[metric].combine != CTXSAN_RATIO &&
      (value || grouping == CTX_SPREAD_TOTAL))
    add_spread(g,
               (struct ctx_profile_spread){grouping, metric, group, g->rank, value, value, value});
}

/* The report's own tables say what a group is, so that it finds each of them again. */
static void add_process(const struct gatherer *g, struct ctx_arena *scratch,
                        const struct ctx_tree *tree, const struct ctx_profile_analysis *a) {
  struct ctx_report_options options = {0};
  struct ctx_selection s;
  ctx_select(&s, scratch, tree->profile, a, &options);
  s.sites = tree->sites;
  for (uint32_t metric = 0; metric < a->metric_count; metric++)
    add_value(g, CTX_SPREAD_TOTAL, metric, (struct ctx_profile_row){0}, s.totals[metric]);
  for (enum ctx_spread_grouping i = CTX_SPREAD_CONTEXT; i < CTX_SPREAD_GROUPINGS; i++) {
    options.inclusive = i == CTX_SPREAD_FUNCTION_INCLUSIVE;
    struct ctx_flat_table table;
    ctx_flat_table_gather(&table, &s, ctx_spread_tables[i]);
    for (uint32_t group = 0; group < table.group_count; group++)
      add_value(g, i, s.rank, table.groups[group], ctx_flat_table_values(&table, group)[s.rank]);
  }
}

static uint32_t rank_of(const struct ctx_profile *profile) {
  const char *text = ctx_profile_property(profile, "rank");
  unsigned long rank = *text ? strtoul(text, NULL, 10) : CTX_NO_RANK;
  return rank < CTX_NO_RANK ? (uint32_t)rank : CTX_NO_RANK;
}

void ctx_spreads_add(struct ctx_spreads *spreads, struct ctx_builder *sum,
                     struct ctx_arena *scratch, const struct ctx_profile *profile) {
  while (spreads->count < sum->profile.analysis_count)
    (void)CTX_PUSH(sum->arena, spreads->lists, spreads->count);
  struct ctx_tree tree;
  ctx_tree_init(&tree, scratch, profile);
  for (uint32_t i = 0; i < profile->analysis_count; i++) {
    const struct ctx_profile_analysis *a = &profile->analyses[i];
    uint32_t at = sum->merged.analyses[i];
    struct gatherer g = {sum, &sum->profile.analyses[at], &spreads->lists[at], profile->processes,
                         rank_of(profile)};
    for (uint32_t j = 0; j < a->spread_count; j++)
      add_spread(&g, a->spreads[j]);
    if (!a->spread_count)
      add_process(&g, scratch, &tree, a);
  }
}

static int by_key(const void *a, const void *b, void *profile) {
  struct ctx_spread_key x = ctx_spread_key(profile, a), y = ctx_spread_key(profile, b);
  return memcmp(&x, &y, sizeof x);
}

void ctx_spreads_finish(struct ctx_spreads *spreads, struct ctx_builder *sum) {
  for (uint32_t i = 0; i < spreads->count; i++) {
    struct ctx_profile_analysis *a = &sum->profile.analyses[i];
    ctx_index_free(sum->arena, &spreads->lists[i].index);
    for (uint32_t j = 0; j < a->spread_count; j++) {
      if (spreads->lists[i].processes[j] < sum->profile.processes)
        a->spreads[j].minimum = 0;
      if (!a->spreads[j].maximum)
        a->spreads[j].rank = CTX_NO_RANK;
    }
    ctx_sort(a->spreads, a->spread_count, sizeof *a->spreads, by_key, &sum->profile);
  }
}
