#include "report/spread.h"

#include "profile/metric.h"
#include "report/printer.h"
#include "report/table.h"
#include "support/escape.h"

#include <string.h>

enum { GAP = 2, CELL_SIZE = 32 };

struct ctx_spread_key ctx_spread_key(const struct ctx_profile *profile,
                                     const struct ctx_profile_spread *s) {
  const struct ctx_profile_context *c = &profile->contexts[s->group.context];
  switch (s->grouping) {
  case CTX_SPREAD_LINE:
    return (struct ctx_spread_key){
        {s->grouping, s->metric, c->file, c->line, c->file && c->line ? 0 : c->function}};
  case CTX_SPREAD_FUNCTION:
  case CTX_SPREAD_FUNCTION_INCLUSIVE:
    return (struct ctx_spread_key){{s->grouping, s->metric, c->function}};
  default:
    return (struct ctx_spread_key){{s->grouping, s->metric, s->group.context, s->group.earlier,
                                    s->group.object, s->group.scope, s->group.flags}};
  }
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
static enum ctx_spread_grouping grouping_of(const struct ctx_table *table) {
  const struct ctx_selection *s = table->selection;
  if ((s->options->earlier && s->has_pairs) || table->parents || s->sort != s->rank)
    return CTX_SPREAD_TOTAL;
  if (s->options->inclusive)
    return table->by == CTX_BY_FUNCTION ? CTX_SPREAD_FUNCTION_INCLUSIVE : CTX_SPREAD_TOTAL;
  return table->by == CTX_BY_CONTEXT    ? CTX_SPREAD_CONTEXT
         : table->by == CTX_BY_LINE     ? CTX_SPREAD_LINE
         : table->by == CTX_BY_FUNCTION ? CTX_SPREAD_FUNCTION
                                        : CTX_SPREAD_TOTAL;
}

const struct ctx_profile_spread *ctx_group_spread(const struct ctx_table *table, uint32_t group) {
  const struct ctx_selection *s = table->selection;
  struct ctx_profile_spread wanted = {
      .grouping = grouping_of(table), .metric = s->rank, .group = table->groups[group]};
  return wanted.grouping == CTX_SPREAD_TOTAL
             ? NULL
             : find(s, wanted, ctx_table_values(table, group)[s->rank]);
}

static double mean_of(const struct ctx_selection *s, const struct ctx_profile_spread *spread) {
  return ctx_share(spread->sum, s->profile->processes);
}

static uint64_t whole_mean(const struct ctx_selection *s, const struct ctx_profile_spread *spread) {
  uint64_t count = s->profile->processes;
  return spread->sum / count + (2 * (spread->sum % count) >= count);
}

static void put_spread(struct ctx_out *out, const struct ctx_selection *s,
                       const struct ctx_profile_spread *spread, bool is_first) {
  ctx_out_string(out, is_first ? ", \"spread\": {" : ", ");
  ctx_out_json_string(out, s->profile->strings[s->analysis->metrics[spread->metric].name]);
  ctx_out_format(out, ": {\"min\": %lu, \"max\": %lu, \"mean\": %f", spread->minimum,
                 spread->maximum, mean_of(s, spread));
  if (spread->rank != CTX_NO_RANK)
    ctx_out_format(out, ", \"max_rank\": %u", spread->rank);
  ctx_out_char(out, '}');
}

void ctx_put_total_spreads(struct ctx_out *out, const struct ctx_selection *s) {
  uint32_t count = 0;
  for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++) {
    const struct ctx_profile_spread *spread = ctx_total_spread(s, metric);
    if (spread)
      put_spread(out, s, spread, !count++);
  }
  ctx_out_string(out, count ? "}" : "");
}

void ctx_put_group_spread(struct ctx_out *out, const struct ctx_table *table, uint32_t group) {
  const struct ctx_profile_spread *spread = ctx_group_spread(table, group);
  if (!spread)
    return;
  put_spread(out, table->selection, spread, true);
  ctx_out_char(out, '}');
}

void ctx_print_spreads(struct ctx_printer *p) {
  const struct ctx_view *v = p->view;
  bool has_heading = false;
  for (const struct ctx_selection *s = v->selections; s < v->selections + v->selection_count; s++) {
    const struct ctx_profile_spread *spread = ctx_total_spread(s, s->rank);
    if (!spread || !spread->maximum)
      continue;
    if (!has_heading)
      ctx_print(p, CTX_STRONG, "In each process:\n");
    has_heading = true;
    ctx_print(p, CTX_PLAIN, "  %s %s: min %s, mean %s, max %s", s->name,
              s->profile->strings[s->analysis->metrics[s->rank].name],
              ctx_amount(s, s->rank, spread->minimum),
              ctx_amount(s, s->rank, whole_mean(s, spread)),
              ctx_amount(s, s->rank, spread->maximum));
    if (spread->minimum < spread->maximum && spread->rank != CTX_NO_RANK)
      ctx_print(p, CTX_PLAIN, " in rank %u", spread->rank);
    if (spread->minimum < spread->maximum)
      ctx_print(p, CTX_PLAIN, " (%.2f times the mean)",
                (double)spread->maximum / mean_of(s, spread));
    ctx_print(p, CTX_PLAIN, "\n");
  }
}

/* No group has more in one process than the total has. 0 means that there are no such columns. */
static int column_width(const struct ctx_table *table) {
  const struct ctx_profile_spread *total =
      ctx_total_spread(table->selection, table->selection->rank);
  if (!total || grouping_of(table) == CTX_SPREAD_TOTAL)
    return 0;
  char cell[CELL_SIZE];
  size_t width = ctx_format(cell, sizeof cell, "%'lu", total->maximum);
  return GAP + (int)(width > strlen("mean") ? width : strlen("mean"));
}

void ctx_print_spread_headings(struct ctx_printer *p, const struct ctx_table *table) {
  int width = column_width(table);
  if (width)
    ctx_print(p, CTX_STRONG, "%*s%*s%*s", width, "min", width, "mean", width, "max");
}

void ctx_print_spread_cells(struct ctx_printer *p, const struct ctx_table *table, uint32_t group) {
  int width = column_width(table);
  const struct ctx_profile_spread *spread = width ? ctx_group_spread(table, group) : NULL;
  if (spread)
    ctx_print(p, CTX_PLAIN, "%'*lu%'*lu%'*lu", width, spread->minimum, width,
              whole_mean(table->selection, spread), width, spread->maximum);
  else
    ctx_print_to(p, p->column + 3 * (size_t)width);
}
