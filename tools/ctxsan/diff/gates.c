#include "ctxsan/diff/gates.h"

#include "common/support/nearest.h"
#include "lib/command/cli.h"

#include <ctype.h>
#include <string.h>

/* The size of a unit such as "k" or "MiB"; 1 for none, and 0 for a word that is no unit. */
static long double unit_of(const char *word) {
  static const char prefixes[] = "KMGT";
  if (!*word)
    return 1;
  const char *prefix = strchr(prefixes, toupper((unsigned char)*word));
  bool is_binary = prefix && !strcmp(word + 1, "iB");
  if (!prefix || (word[1] && !is_binary))
    return 0;
  long double size = 1;
  for (const char *at = prefixes; at <= prefix; at++)
    size *= is_binary ? 1024 : 1000;
  return size;
}

/* The nanoseconds in a unit of time, or 0. */
static long double duration_of(const char *word) {
  static const char *const units[] = {"ns", "us", "ms", "s"};
  long double size = 1;
  for (size_t i = 0; i < sizeof units / sizeof *units; i++, size *= 1000)
    if (!strcmp(word, units[i]))
      return size;
  return 0;
}

static bool parse_limit(struct ctx_gate *gate) {
  const char *at = gate->limit + (*gate->limit == '-' || *gate->limit == '+');
  bool has_digit = false, has_point = false;
  for (gate->scale = 1; isdigit((unsigned char)*at) || (*at == '.' && !has_point); at++) {
    has_point |= *at == '.';
    if (*at == '.')
      continue;
    has_digit = true;
    gate->digits = 10 * gate->digits + (*at - '0');
    gate->scale *= has_point ? 10 : 1;
  }
  gate->is_percentage = !strcmp(at, "%");
  gate->is_duration = duration_of(at) > 0;
  long double unit = gate->is_percentage ? 1 : gate->is_duration ? duration_of(at) : unit_of(at);
  gate->digits *= *gate->limit == '-' ? -unit : unit;
  gate->scale *= gate->is_percentage ? 100 : 1;
  return has_digit && unit > 0;
}

static bool is_on_gain(const struct ctx_gate *gate) { return !strcmp(gate->name, "gain"); }

struct ctx_gate ctx_gate_parse(struct ctx_arena *arena, const char *text) {
  const char *equals = strrchr(text, '=');
  struct ctx_gate gate = {.text = text};
  if (equals) {
    gate.name = ctx_arena_string(arena, text, (size_t)(equals - text));
    gate.limit = equals + 1;
  }
  if (!equals || !(is_on_gain(&gate) || strchr(gate.name, '.')))
    ctx_fail("--fail-above takes ANALYSIS.METRIC=LIMIT or gain=LIMIT, as in dead-store.wasted=5%%, "
             "not '%s'",
             text);
  if (!parse_limit(&gate))
    ctx_fail("--fail-above=%s: The limit is a percentage or an amount, as in 5%%, 4096 or 2MiB",
             text);
  if (is_on_gain(&gate) && (gate.is_duration || gate.digits < 0 || gate.digits >= gate.scale))
    ctx_fail("--fail-above=%s: A gain is a share of the run, as in 5%% or 0.05", text);
  return gate;
}

/* A gate holds even if --analysis shows something else. Returns the metric. */
static uint32_t select_metric(const struct ctx_gate *gate, const struct ctx_view *v,
                              const char *path, struct ctx_selection *selection) {
  const struct ctx_profile *p = v->profile;
  const char **names = NULL;
  size_t count = 0;
  for (const struct ctx_profile_analysis *a = p->analyses; a < p->analyses + p->analysis_count; a++)
    for (uint32_t i = 0; i < a->metric_count; i++) {
      const char *name =
          ctx_arena_format(v->arena, "%s.%s", p->strings[a->name], p->strings[a->metrics[i].name]);
      if (!strcmp(name, gate->name)) {
        ctx_select(selection, v->arena, p, a, v->options);
        return i;
      }
      *CTX_PUSH(v->arena, names, count) = name;
    }
  ctx_fail("%s: It has no '%s' for --fail-above; the nearest is '%s'", path, gate->name,
           count ? ctx_nearest(gate->name, strlen(gate->name), names, count) : "");
}

static void check_gain(struct ctx_gate *gate, struct ctx_diff *diff) {
  struct ctx_changes changes;
  ctx_find_changes(&changes, diff);
  double most = 0;
  for (const struct ctx_change *c = changes.list; c < changes.list + changes.count; c++)
    if (!c->findings[CTX_BEFORE] && (c->status == CTX_NEW_WASTE || c->status == CTX_GREW) &&
        c->findings[CTX_AFTER]->gain > most)
      most = c->findings[CTX_AFTER]->gain;
  gate->has_failed = most * gate->scale > gate->digits;
  gate->verdict =
      ctx_arena_format(diff->arena, "the largest gain of a new finding is %s, %s the limit of %s",
                       most > 0 ? ctx_gain_text(diff->arena, most) : "0",
                       gate->has_failed ? "above" : "within", gate->limit);
}

void ctx_gate_check(struct ctx_gate *gate, struct ctx_diff *diff,
                    const char *const paths[CTX_SIDES]) {
  if (is_on_gain(gate)) {
    check_gain(gate, diff);
    return;
  }
  struct ctx_selection sides[CTX_SIDES];
  const uint64_t *totals[CTX_SIDES];
  long double values[CTX_SIDES];
  uint32_t metric = 0;
  for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
    const struct ctx_selection *s = &sides[side];
    metric = select_metric(gate, &diff->views[side], paths[side], &sides[side]);
    if (gate->is_duration &&
        strcmp(s->profile->strings[s->analysis->metrics[metric].unit], "nanoseconds"))
      ctx_fail("--fail-above=%s: The limit is a time, and %s is not", gate->text, gate->name);
    totals[side] = s->totals;
    values[side] = s->analysis->metrics[metric].combine == CTXSAN_RATIO
                       ? ctx_real_value(s, s->totals, metric)
                       : (long double)s->totals[metric];
  }
  if (!ctx_same_metrics(&sides[CTX_BEFORE], &sides[CTX_AFTER]))
    ctx_fail(
        "%s: Its %s analysis has other metrics than that of %s, so --fail-above cannot compare "
        "them",
        paths[CTX_AFTER], sides[CTX_AFTER].name, paths[CTX_BEFORE]);
  gate->has_failed = (values[CTX_AFTER] - values[CTX_BEFORE]) * gate->scale >
                     gate->digits * (gate->is_percentage ? values[CTX_BEFORE] : 1);
  gate->verdict = ctx_arena_format(diff->arena, "%s %s, %s the limit of %s", gate->name,
                                   ctx_change_text(&sides[CTX_AFTER], totals, metric),
                                   gate->has_failed ? "above" : "within", gate->limit);
}
