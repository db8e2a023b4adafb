#include "common/report/amounts.h"

#include "common/report/evidence.h"

#include <string.h>

/* Only nouns known to be plurals: a client's metric may be called "bias". */
const char *ctx_singular(struct ctx_arena *arena, const char *words) {
  static const char *const nouns[] = {
      "access", "allocation", "branch", "byte", "call",  "element", "instruction", "load", "miss",
      "op",     "operation",  "race",   "read", "store", "use",     "value",       "write"};
  const char *space = strrchr(words, ' '), *last = space ? space + 1 : words;
  for (size_t i = 0; i < sizeof nouns / sizeof *nouns; i++) {
    size_t length = strlen(nouns[i]);
    if (!strncmp(last, nouns[i], length) &&
        (!strcmp(last + length, "s") || !strcmp(last + length, "es")))
      return ctx_arena_string(arena, words, (size_t)(last - words) + length);
  }
  return words;
}

static bool is_in(const struct ctx_selection *s, uint32_t metric, const char *unit) {
  return !strcmp(s->profile->strings[s->analysis->metrics[metric].unit], unit);
}

static const char *duration(struct ctx_arena *arena, uint64_t nanoseconds) {
  if (nanoseconds < 1000)
    return ctx_arena_format(arena, "%lu ns", nanoseconds);
  const char *const *unit = (const char *const[]){"us", "ms", "s", NULL};
  double scaled = (double)nanoseconds / 1000;
  for (; scaled >= 1000 && unit[1]; unit++)
    scaled /= 1000;
  return ctx_arena_format(arena, "%.*f %s", scaled < 99.95, scaled, *unit);
}

/* "1 call", "2 calls", "8 bytes dead" */
static const char *counted(const struct ctx_selection *s, uint32_t metric, uint64_t value,
                           const char *words) {
  return ctx_arena_format(s->arena, "%s %s", ctx_amount(s, metric, value),
                          value == 1 ? ctx_singular(s->arena, words) : words);
}

const char *ctx_amount(const struct ctx_selection *s, uint32_t metric, uint64_t value) {
  if (is_in(s, metric, "nanoseconds"))
    return duration(s->arena, value);
  if (!is_in(s, metric, "bytes"))
    return ctx_arena_format(s->arena, "%'lu", value);
  if (value < 10000)
    return ctx_arena_format(s->arena, "%lu byte%s", value, ctx_plural(value));
  const char *prefix = "KMGTPE";
  double scaled = (double)value / 1024;
  for (; scaled >= 1000; prefix++)
    scaled /= 1024;
  return ctx_arena_format(s->arena, "%.*f %ciB", scaled < 99.95, scaled, *prefix);
}

const char *ctx_waste_text(const struct ctx_selection *s, enum ctxsan_waste kind, uint64_t value) {
  uint32_t metric = ctx_waste_metric(s, kind);
  const char *adjective = s->advisor->words[kind].adjective;
  return counted(s, metric, value, adjective ? adjective : ctx_metric_name(s, metric));
}

const char *ctx_metric_text(const struct ctx_selection *s, const uint64_t *values,
                            uint32_t metric) {
  const struct ctx_profile_metric *m = &s->analysis->metrics[metric];
  const char *name = s->profile->strings[m->name], *verb = s->advisor->verb;
  if (m->combine == CTXSAN_RATIO)
    return ctx_arena_format(s->arena, "%.3f %s", ctx_real_value(s, values, metric), name);
  const char *amount = ctx_amount(s, metric, values[metric]);
  bool has_verb = metric == s->base && verb;
  bool names_unit = is_in(s, metric, "bytes") || is_in(s, metric, "nanoseconds");
  if (!names_unit || (!is_in(s, metric, name) && !has_verb))
    amount = counted(s, metric, values[metric], name);
  return has_verb ? ctx_arena_format(s->arena, "%s %s", amount, verb) : amount;
}

const char *ctx_metrics_text(const struct ctx_selection *s, const uint64_t *values) {
  const char *text = NULL;
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    if (ctx_real_value(s, values, i) > 0)
      text = ctx_arena_format(s->arena, "%s%s%s", text ? text : "", text ? ", " : "",
                              ctx_metric_text(s, values, i));
  return text ? text : "nothing";
}

const char *ctx_percent(struct ctx_arena *arena, double share) {
  double percent = 100 * share;
  if (percent > 0 && percent < 0.1)
    return "<0.1%";
  if (percent > 99.9 && percent < 100)
    return ">99.9%";
  bool decimal = (percent > 0 && percent < 9.95) || (percent > 99 && percent < 100);
  return ctx_arena_format(arena, "%.*f%%", decimal, percent);
}
