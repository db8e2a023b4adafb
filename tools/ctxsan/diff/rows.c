/* rows.c: builds the report's table for each profile, and looks BEFORE's groups up in AFTER's. */
#include "ctxsan/diff/diff.h"

#include "common/support/sort.h"

#include <math.h>

static uint32_t group_in_after(const struct ctx_diff_table *table, const struct ctx_alignment *al,
                               uint32_t group) {
  const struct ctx_flat_table *after = &table->tables[CTX_AFTER];
  const struct ctx_profile *before = al->profiles[CTX_BEFORE];
  struct ctx_profile_row own = table->tables[CTX_BEFORE].groups[group];
  struct ctx_profile_row row = ctx_aligned_row(al, own);
  struct ctx_profile_context frame = ctx_aligned_frame(al, own.context);
  struct ctx_profile_object object = ctx_aligned_object(al, own.object);
  struct ctx_profile_function function = {
      .module = al->paths[before->functions[before->contexts[own.context].function].module]};
  struct ctx_flat_table_key key = ctx_flat_table_key(after->by, &row, &frame, &function, &object);
  return ctx_flat_table_find(after, &key);
}

void ctx_diff_row_values(const struct ctx_diff_table *table, const struct ctx_diff_row *row,
                         const uint64_t *values[CTX_SIDES]) {
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    values[side] = row->groups[side] == CTX_NO_GROUP
                       ? table->zeros
                       : ctx_flat_table_values(&table->tables[side], row->groups[side]);
}

/* By the metric that sorts, or else by the first that changed and is no base. */
enum ctx_status ctx_diff_row_status(const struct ctx_diff_table *table,
                                    const struct ctx_diff_row *row) {
  const struct ctx_selection *s = table->tables[CTX_AFTER].selection;
  const uint64_t *values[CTX_SIDES];
  ctx_diff_row_values(table, row, values);
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    uint32_t metric = ctx_metric_in_turn(s, i);
    double change = ctx_change_of(s, values, metric);
    if (change != 0 && (!i || !(s->analysis->metrics[metric].flags & CTX_METRIC_BASE)))
      return ctx_status_of(ctx_real_value(s, values[CTX_BEFORE], metric),
                           ctx_real_value(s, values[CTX_AFTER], metric), change);
  }
  return CTX_UNCHANGED;
}

static void add_row(struct ctx_diff_table *table, struct ctx_arena *arena, uint32_t before,
                    uint32_t after) {
  struct ctx_diff_row row = {{before, after}};
  if (ctx_diff_row_status(table, &row) != CTX_UNCHANGED)
    *CTX_PUSH(arena, table->rows, table->row_count) = row;
}

void ctx_diff_table_gather(struct ctx_diff_table *table, const struct ctx_diff *diff,
                           const struct ctx_diff_analysis *analysis, enum ctx_report_by by) {
  *table = (struct ctx_diff_table){
      .zeros = CTX_NEW(diff->arena, uint64_t, analysis->sides[CTX_AFTER]->analysis->metric_count)};
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    ctx_flat_table_gather(&table->tables[side], analysis->sides[side], by);
  uint32_t after_count = table->tables[CTX_AFTER].group_count;
  bool *taken = CTX_NEW(diff->arena, bool, after_count);
  for (uint32_t group = 0; group < table->tables[CTX_BEFORE].group_count; group++) {
    uint32_t partner = group_in_after(table, &diff->alignment, group);
    if (partner != CTX_NO_GROUP && taken[partner])
      partner = CTX_NO_GROUP;
    if (partner != CTX_NO_GROUP)
      taken[partner] = true;
    add_row(table, diff->arena, group, partner);
  }
  for (uint32_t group = 0; group < after_count; group++)
    if (!taken[group])
      add_row(table, diff->arena, CTX_NO_GROUP, group);
}

int ctx_diff_row_compare(const void *a, const void *b, void *self) {
  const struct ctx_diff_table *table = self;
  const struct ctx_selection *s = table->tables[CTX_AFTER].selection;
  const struct ctx_diff_row *first = a, *second = b;
  const uint64_t *x[CTX_SIDES], *y[CTX_SIDES];
  ctx_diff_row_values(table, first, x);
  ctx_diff_row_values(table, second, y);
  int order = 0;
  for (uint32_t i = 0; !order && i < s->analysis->metric_count; i++) {
    uint32_t metric = ctx_metric_in_turn(s, i);
    double p = ctx_change_of(s, x, metric), q = ctx_change_of(s, y, metric);
    order = fabs(p) == fabs(q) ? CTX_ORDER(q, p) : CTX_ORDER(fabs(q), fabs(p));
  }
  return order ? order
               : CTX_ORDER(ctx_pair(first->groups[CTX_AFTER], first->groups[CTX_BEFORE]),
                           ctx_pair(second->groups[CTX_AFTER], second->groups[CTX_BEFORE]));
}
