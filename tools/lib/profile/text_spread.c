/* text_spread.c: the least, mean and most of a merged profile's processes, as text. */
#include "common/report/text_columns.h"
#include "lib/profile/spread.h"
#include "lib/profile/text_report.h"

#include <string.h>

static uint64_t whole_mean(const struct ctx_selection *s, const struct ctx_profile_spread *spread) {
  uint64_t count = s->profile->processes;
  return spread->sum / count + (2 * (spread->sum % count) >= count);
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
              ctx_metric_name(s, s->rank), ctx_amount(s, s->rank, spread->minimum),
              ctx_amount(s, s->rank, whole_mean(s, spread)),
              ctx_amount(s, s->rank, spread->maximum));
    if (spread->minimum < spread->maximum && spread->rank != CTX_NO_RANK)
      ctx_print(p, CTX_PLAIN, " in rank %u", spread->rank);
    if (spread->minimum < spread->maximum)
      ctx_print(p, CTX_PLAIN, " (%.2f times the mean)",
                (double)spread->maximum / ctx_spread_mean(s, spread));
    ctx_print(p, CTX_PLAIN, "\n");
  }
}

/* No group has more in one process than the total has. 0 means that there are no such columns. */
static int column_width(const struct ctx_flat_table *table) {
  const struct ctx_profile_spread *total =
      ctx_total_spread(table->selection, table->selection->rank);
  if (!total || !ctx_flat_table_has_spreads(table))
    return 0;
  size_t width = ctx_format(NULL, 0, "%'lu", total->maximum);
  return CTX_COLUMN_GAP + (int)(width > strlen("mean") ? width : strlen("mean"));
}

void ctx_print_spread_cells(struct ctx_printer *p, const struct ctx_flat_table *table,
                            uint32_t group) {
  int width = column_width(table);
  if (!width)
    return;
  const struct ctx_profile_spread *spread =
      group == CTX_NO_GROUP ? NULL : ctx_group_spread(table, group);
  if (group == CTX_NO_GROUP)
    ctx_print(p, CTX_STRONG, "%*s%*s%*s", width, "min", width, "mean", width, "max");
  else if (spread)
    ctx_print(p, CTX_PLAIN, "%'*lu%'*lu%'*lu", width, spread->minimum, width,
              whole_mean(table->selection, spread), width, spread->maximum);
  else
    ctx_print_to(p, p->column + 3 * (size_t)width);
}
