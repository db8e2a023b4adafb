#include "ctxsan/diff/diff.h"

#include "common/report/printer.h"

#include <math.h>
#include <string.h>

const char *const ctx_status_names[] = {[CTX_NEW_WASTE] = "new",
                                        [CTX_GREW] = "grew",
                                        [CTX_FIXED] = "fixed",
                                        [CTX_SHRANK] = "shrank",
                                        [CTX_UNCHANGED] = "unchanged"};
const char *const ctx_side_names[] = {
    [CTX_BEFORE] = "before", [CTX_AFTER] = "after", [CTX_SIDES] = "both"};

bool ctx_same_metrics(const struct ctx_selection *a, const struct ctx_selection *b) {
  if (a->analysis->metric_count != b->analysis->metric_count)
    return false;
  for (uint32_t i = 0; i < a->analysis->metric_count; i++) {
    const struct ctx_profile_metric *x = &a->analysis->metrics[i], *y = &b->analysis->metrics[i];
    if (strcmp(ctx_metric_name(a, i), ctx_metric_name(b, i)) || x->combine != y->combine)
      return false;
  }
  return true;
}

static const char *argument(const struct ctx_profile *p, uint32_t index) {
  return index < p->argument_count ? p->strings[p->arguments[index]] : "";
}

static bool has_other_arguments(const struct ctx_profile *a, const struct ctx_profile *b) {
  for (uint32_t i = 1; i < a->argument_count; i++)
    if (strcmp(argument(a, i), argument(b, i)))
      return true;
  return a->argument_count != b->argument_count;
}

static bool differ_in(const struct ctx_profile *const profiles[CTX_SIDES], const char *property) {
  return strcmp(ctx_profile_property(profiles[CTX_BEFORE], property),
                ctx_profile_property(profiles[CTX_AFTER], property)) != 0;
}

static const struct ctx_profile *without(struct ctx_arena *arena, const struct ctx_profile *whole,
                                         bool objects, bool scopes) {
  if (!objects && !scopes)
    return whole;
  struct ctx_profile *p = CTX_NEW(arena, struct ctx_profile, 1);
  *p = *whole;
  p->analyses = CTX_NEW(arena, struct ctx_profile_analysis, p->analysis_count);
  for (uint32_t i = 0; i < p->analysis_count; i++) {
    struct ctx_profile_analysis *a = &p->analyses[i];
    *a = whole->analyses[i];
    a->rows = CTX_NEW(arena, struct ctx_profile_row, a->row_count);
    for (uint32_t j = 0; j < a->row_count; j++) {
      struct ctx_profile_row row = whole->analyses[i].rows[j];
      if (objects)
        row.object = 0;
      if (scopes) {
        row.scope = 0;
        row.flags &= ~(uint32_t)CTX_ROW_SAME_ITERATION;
      }
      a->rows[j] = row;
    }
  }
  return p;
}

static const struct ctx_selection *time_of(const struct ctx_view *v) {
  const struct ctx_profile *p = v->profile;
  for (const struct ctx_profile_analysis *a = p->analyses; a < p->analyses + p->analysis_count; a++)
    if (a->flags & CTX_ANALYSIS_TIME) {
      struct ctx_selection *s = CTX_NEW(v->arena, struct ctx_selection, 1);
      ctx_select(s, v->arena, p, a, v->options);
      return s;
    }
  return NULL;
}

void ctx_diff_init(struct ctx_diff *diff, struct ctx_arena *arena,
                   const struct ctx_profile *const whole[CTX_SIDES],
                   const struct ctx_report_options *options, struct ctx_out *out) {
  *diff = (struct ctx_diff){.arena = arena, .options = options};
  /* No row would match if an add-on had told them apart on one side alone. */
  bool objects = differ_in(whole, "objects"), scopes = differ_in(whole, "scope");
  diff->other_add_ons = objects || scopes;
  const struct ctx_profile *profiles[CTX_SIDES];
  for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
    profiles[side] = without(arena, whole[side], objects, scopes);
    ctx_view_init(&diff->views[side], arena, profiles[side], options, out);
  }
  ctx_align(&diff->alignment, arena, profiles[CTX_BEFORE], profiles[CTX_AFTER]);
  diff->other_arguments = has_other_arguments(profiles[CTX_BEFORE], profiles[CTX_AFTER]);
  diff->two_inputs = diff->other_arguments && diff->alignment.same_source &&
                     !strcmp(argument(profiles[CTX_BEFORE], 0), argument(profiles[CTX_AFTER], 0));
  const struct ctx_view *before = &diff->views[CTX_BEFORE], *after = &diff->views[CTX_AFTER];
  struct ctx_diff_analysis time = {{time_of(before), time_of(after)}};
  if (time.sides[CTX_BEFORE] && time.sides[CTX_AFTER] &&
      ctx_same_metrics(time.sides[CTX_BEFORE], time.sides[CTX_AFTER]))
    diff->time = time;
  for (uint32_t i = 0; i < after->selection_count; i++)
    for (uint32_t j = 0; j < before->selection_count; j++) {
      const struct ctx_selection *a = &before->selections[j], *b = &after->selections[i];
      if (strcmp(a->name, b->name) || !ctx_same_metrics(a, b))
        continue;
      *CTX_PUSH(arena, diff->analyses, diff->analysis_count) = (struct ctx_diff_analysis){{a, b}};
      break;
    }
}

enum ctx_status ctx_status_of(double before, double after, double change) {
  if (change > 0)
    return before > 0 ? CTX_GREW : CTX_NEW_WASTE;
  return change == 0 ? CTX_UNCHANGED : after > 0 ? CTX_SHRANK : CTX_FIXED;
}

double ctx_change_of(const struct ctx_selection *s, const uint64_t *const values[CTX_SIDES],
                     uint32_t metric) {
  if (s->analysis->metrics[metric].combine == CTXSAN_RATIO)
    return ctx_real_value(s, values[CTX_AFTER], metric) -
           ctx_real_value(s, values[CTX_BEFORE], metric);
  uint64_t before = values[CTX_BEFORE][metric], after = values[CTX_AFTER][metric];
  return after < before ? -(double)(before - after) : (double)(after - before);
}

static const char *growth_text(struct ctx_arena *arena, double before, double change) {
  if (before <= 0 || change == 0)
    return "";
  const char *percent = ctx_percent(arena, fabs(change) / before);
  if (strchr("<>", *percent)) /* A sign before it would read as an arrow. */
    return ctx_arena_format(arena, " (%s %s)", change < 0 ? "down" : "up", percent);
  return ctx_arena_format(arena, " (%c%s)", change < 0 ? '-' : '+', percent);
}

const char *ctx_change_text(const struct ctx_selection *s, const uint64_t *const values[CTX_SIDES],
                            uint32_t metric) {
  const char *amounts[CTX_SIDES];
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    amounts[side] =
        s->analysis->metrics[metric].combine == CTXSAN_RATIO
            ? ctx_arena_format(s->arena, "%.3f", ctx_real_value(s, values[side], metric))
            : ctx_amount(s, metric, values[side][metric]);
  return ctx_arena_format(s->arena, "%s -> %s%s", amounts[CTX_BEFORE], amounts[CTX_AFTER],
                          growth_text(s->arena, ctx_real_value(s, values[CTX_BEFORE], metric),
                                      ctx_change_of(s, values, metric)));
}
