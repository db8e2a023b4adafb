#include "ctxsan/export/columns.h"

#include "common/profile/metric.h"
#include "common/report/table.h"
#include "common/support/sort.h"
#include "lib/command/cli.h"

#include <string.h>

struct owned_range {
  uint64_t begin, end;
  uint32_t row;
};

static int longest_from_left(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct owned_range *x = a, *y = b;
  int order = CTX_ORDER(x->begin, y->begin);
  if (!order)
    order = CTX_ORDER(y->end, x->end);
  return order ? order : CTX_ORDER(x->row, y->row);
}

static uint64_t *share_out(const struct ctx_selection *s, uint32_t metric) {
  struct owned_range *ranges = NULL;
  size_t count = 0;
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    struct ctx_profile_set set = s->profile->sets[ctx_selected_value(s, row, metric)];
    for (uint32_t i = 0; i < set.range_count; i++) {
      struct ctx_profile_range range = s->profile->ranges[set.first_range + i];
      *CTX_PUSH(s->arena, ranges, count) = (struct owned_range){range.begin, range.end, row};
    }
  }
  ctx_sort(ranges, count, sizeof *ranges, longest_from_left, NULL);
  uint64_t *shares = CTX_NEW(s->arena, uint64_t, s->analysis->row_count), reached = 0;
  for (size_t i = 0; i < count; i++) {
    if (ranges[i].end <= reached)
      continue;
    uint64_t from = ranges[i].begin > reached ? ranges[i].begin : reached;
    reached = ranges[i].end;
    shares[ranges[i].row] += reached - from;
  }
  ctx_arena_release_grown(ranges);
  return shares;
}

static struct ctx_column column_of(const struct ctx_export *e, const struct ctx_selection *s,
                                   uint32_t index) {
  const struct ctx_profile_metric *metric = &s->analysis->metrics[index];
  const char *name = ctx_metric_name(s, index);
  const char *label =
      e->view.selection_count > 1 ? ctx_arena_format(s->arena, "%s.%s", s->name, name) : name;
  return (struct ctx_column){
      s, metric, index, name, label, metric->combine == CTXSAN_UNION ? share_out(s, index) : NULL};
}

struct ctx_column ctx_main_column(const struct ctx_export *e, const struct ctx_selection *s) {
  uint32_t index = e->metric ? ctx_find_metric(s, e->metric) : s->rank;
  const struct ctx_profile_metric *metric = &s->analysis->metrics[index];
  const char *name = ctx_metric_name(s, index);
  bool is_ratio = metric->combine == CTXSAN_RATIO;
  struct ctx_column column = column_of(e, s, is_ratio ? metric->numerator : index);
  if (is_ratio)
    ctx_note("%s.%s is a ratio, so its numerator, %s, is exported", s->name, name, column.name);
  if (column.metric->combine == CTXSAN_MAXIMUM)
    ctx_note("%s.%s is a maximum, so its parts do not add up to its total", s->name, column.name);
  return column;
}

struct ctx_column *ctx_all_columns(const struct ctx_export *e, uint32_t *count) {
  struct ctx_column *columns = NULL;
  *count = 0;
  for (uint32_t i = 0; i < e->view.selection_count; i++) {
    const struct ctx_selection *s = &e->view.selections[i];
    struct ctx_column first = ctx_main_column(e, s);
    *CTX_PUSH(s->arena, columns, *count) = first;
    for (uint32_t index = 0; index < s->analysis->metric_count && !e->metric; index++) {
      uint32_t combine = s->analysis->metrics[index].combine;
      if (index != first.index && (combine == CTXSAN_SUM || combine == CTXSAN_UNION))
        *CTX_PUSH(s->arena, columns, *count) = column_of(e, s, index);
    }
  }
  return columns;
}

struct ctx_charge ctx_charge_of(const struct ctx_selection *s, uint32_t row) {
  const struct ctx_profile_row *r = &s->analysis->rows[row];
  uint32_t charged = ctx_charged_context(s, row);
  return (struct ctx_charge){charged, charged == r->context ? r->earlier : r->context};
}

const char *ctx_frame_name(const struct ctx_profile *profile, uint32_t context) {
  const char *name = profile->strings[profile->functions[profile->contexts[context].function].name];
  return *name ? name : "<unknown>";
}

const char *ctx_command_line(struct ctx_arena *arena, const struct ctx_profile *profile) {
  size_t size = 1;
  for (uint32_t i = 0; i < profile->argument_count; i++)
    size += strlen(profile->strings[profile->arguments[i]]) + 1;
  struct ctx_out line = ctx_out_to(-1, CTX_NEW(arena, char, size), size);
  for (uint32_t i = 0; i < profile->argument_count; i++)
    ctx_out_format(&line, i ? " %s" : "%s", profile->strings[profile->arguments[i]]);
  return line.buffer;
}
