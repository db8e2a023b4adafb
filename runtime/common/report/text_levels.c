/* text_levels.c: totals whose names begin "l1_", "l2_" and so on, as a table with a column for each
 * level. */
#include "common/report/printer.h"

#include <string.h>

enum { NAME_WIDTH = 20, COLUMN_WIDTH = 17 };

static uint32_t find_at(const struct ctx_selection *s, unsigned level, const char *name) {
  return ctx_find_metric(s, ctx_arena_format(s->arena, "l%u_%s", level, name));
}

/* A metric that is only there to make a ratio. */
static bool is_numerator(const struct ctx_profile_analysis *a, uint32_t metric) {
  for (uint32_t i = 0; i < a->metric_count; i++)
    if (a->metrics[i].combine == CTXSAN_RATIO && a->metrics[i].numerator == metric)
      return true;
  return false;
}

static void print_line(struct ctx_printer *p, const struct ctx_selection *s, const char *name,
                       unsigned levels) {
  bool any = false;
  for (unsigned level = 1; level <= levels; level++) {
    uint32_t metric = find_at(s, level, name);
    if (metric == CTX_NO_METRIC)
      return;
    any |= ctx_real_value(s, s->totals, metric) > 0;
  }
  if (!any)
    return;
  ctx_print(p, CTX_PLAIN, "  %-*s", NAME_WIDTH, name);
  for (unsigned level = 1; level <= levels; level++) {
    uint32_t metric = find_at(s, level, name);
    if (s->analysis->metrics[metric].combine == CTXSAN_RATIO)
      ctx_print(p, CTX_PLAIN, "%*.3f", COLUMN_WIDTH, ctx_real_value(s, s->totals, metric));
    else
      ctx_print(p, CTX_PLAIN, "%*s", COLUMN_WIDTH, ctx_amount(s, metric, s->totals[metric]));
  }
  ctx_print(p, CTX_PLAIN, "\n");
}

void ctx_print_levels(struct ctx_printer *p, const struct ctx_selection *s) {
  unsigned levels = 0;
  while (find_at(s, levels + 1, "misses") != CTX_NO_METRIC)
    levels++;
  if (!levels)
    return;
  const char *shape = ctx_profile_property(s->profile, "cache");
  ctx_print(p, CTX_PLAIN, "\n");
  ctx_print(p, CTX_FAULT, "%s", s->name);
  ctx_print(p, CTX_STRONG, " by level");
  if (*shape)
    ctx_print(p, CTX_FAINT, " (cache=%s:cache_line=%s:prefetch=%s)", shape,
              ctx_profile_property(s->profile, "cache_line"),
              ctx_profile_property(s->profile, "prefetch"));
  ctx_print(p, CTX_PLAIN, "\n");
  ctx_print_to(p, 2 + NAME_WIDTH);
  for (unsigned level = 1; level <= levels; level++)
    ctx_print(p, CTX_STRONG, "%*s", COLUMN_WIDTH, ctx_arena_format(s->arena, "L%u", level));
  ctx_print(p, CTX_PLAIN, "\n");
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    const char *name = ctx_metric_name(s, i);
    if (!strncmp(name, "l1_", 3) && !is_numerator(s->analysis, i))
      print_line(p, s, name + 3, levels);
  }
}
