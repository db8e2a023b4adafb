/* text.c: the report for people: a summary, the findings or tables, then the caveats. */
#include "profile/metric.h"
#include "report/names.h"
#include "report/notes.h"
#include "report/printer.h"
#include "report/spread.h"

#include <string.h>

enum { BLIND_SPOTS = 6, COMMAND_WIDTH = 64, SUGGESTED_TOP = 10 };

/* Shares of the best finding's score, and of the run. */
#define MINOR_SCORE 0.1
#define NEGLIGIBLE_SCORE 0.001
#define COLD_LOOP 0.01

/* Tells apart the reports of several processes or dumps, and says if the run was cut short. */
static void print_occasion(struct ctx_printer *p) {
  const struct ctx_profile *profile = p->view->profile;
  const char *ended = ctx_profile_property(profile, "ended");
  if (profile->processes > 1)
    ctx_print(p, CTX_PLAIN, ", %'u processes", profile->processes);
  else if (*ctx_profile_property(profile, "pid"))
    ctx_print(p, CTX_PLAIN, ", pid %s", ctx_profile_property(profile, "pid"));
  if (*ended && !strstr(ended, "exit"))
    ctx_print(p, CTX_WARNING, ", up to %s", ended);
  if (*ctx_profile_property(profile, "label"))
    ctx_print(p, CTX_PLAIN, " '%s'", ctx_profile_property(profile, "label"));
}

static void print_title(struct ctx_printer *p) {
  const struct ctx_profile *profile = p->view->profile;
  ctx_print(p, CTX_STRONG, "CtxSan report%s", profile->argument_count ? ":" : "");
  for (uint32_t i = 0; i < profile->argument_count; i++) {
    const char *argument = profile->strings[profile->arguments[i]];
    if (i && p->column + strlen(argument) > COMMAND_WIDTH) {
      ctx_print(p, CTX_STRONG, " ...");
      break;
    }
    ctx_print(p, CTX_STRONG, " %s", argument);
  }
  print_occasion(p);
  if (p->view->options->one_thread)
    ctx_print(p, CTX_PLAIN, ", thread %u only", p->view->options->thread);
  else if (profile->threads > profile->processes)
    ctx_print(p, CTX_PLAIN, ", %'u threads", profile->threads);
  if (p->view->options->focus || p->view->options->ignore)
    ctx_print(p, CTX_PLAIN, ", some paths only");
  ctx_print(p, CTX_PLAIN, "\n");
}

/* "24 bytes stored" or "1,000 calls" */
static const char *metric_text(const struct ctx_selection *s, const uint64_t *values,
                               uint32_t metric) {
  const struct ctx_profile_metric *m = &s->analysis->metrics[metric];
  const char *name = s->profile->strings[m->name], *verb = ctx_guide_for(s->name)->verb;
  if (m->combine == CTXSAN_RATIO)
    return ctx_arena_format(s->arena, "%.3f %s", ctx_real_value(s, values, metric), name);
  const char *amount = ctx_amount(s, metric, values[metric]);
  if (metric == s->base && verb)
    name = verb;
  return strcmp(name, "bytes") || m->name != m->unit
             ? ctx_arena_format(s->arena, "%s %s", amount, name)
             : amount;
}

/* Every metric that is not zero. */
static const char *metrics_text(const struct ctx_selection *s, const uint64_t *values) {
  const char *text = NULL;
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    if (ctx_real_value(s, values, i) > 0)
      text = ctx_arena_format(s->arena, "%s%s%s", text ? text : "", text ? ", " : "",
                              metric_text(s, values, i));
  return text ? text : "nothing";
}

static void print_totals(struct ctx_printer *p, const struct ctx_selection *s) {
  const char *summary = ctx_histogram_summary(s);
  if (summary) {
    ctx_print(p, CTX_PLAIN, "%s\n", summary);
    return;
  }
  if (!ctx_has_findings(s) || s->base == CTX_NO_METRIC) {
    ctx_print_wrapped(p, metrics_text(s, s->totals));
    return;
  }
  uint32_t plain = ctx_waste_metric(s, CTX_WASTE_PLAIN), weak = ctx_waste_metric(s, CTX_WASTE_WEAK);
  uint64_t base = s->totals[s->base];
  ctx_print(p, CTX_STRONG, "%5s", ctx_percent(s->arena, ctx_share(s->totals[plain], base)));
  ctx_print(p, CTX_PLAIN, "  %s of %s", ctx_amount(s, plain, s->totals[plain]),
            metric_text(s, s->totals, s->base));
  if (weak != CTX_NO_METRIC && s->totals[weak] > s->totals[plain] / 100)
    ctx_print(p, CTX_PLAIN, "; another %s", ctx_waste_text(s, CTX_WASTE_WEAK, s->totals[weak]));
  ctx_print(p, CTX_PLAIN, "\n");
}

static void print_summary(struct ctx_printer *p) {
  const struct ctx_view *v = p->view;
  size_t width = 0;
  for (uint32_t i = 0; i < v->selection_count; i++)
    if (strlen(v->selections[i].name) > width)
      width = strlen(v->selections[i].name);
  for (uint32_t i = 0; i < v->selection_count; i++) {
    ctx_print(p, CTX_PLAIN, "  %-*s  ", (int)width, v->selections[i].name);
    print_totals(p, &v->selections[i]);
  }
}

/* The short report gives such a finding one line. The first few are given in full unless they score
 * little, and so is each analysis's best unless it is negligible and in a cold loop. */
static bool is_minor(struct ctx_view *v, const struct ctx_findings *findings, uint32_t index) {
  const struct ctx_finding *finding = &findings->list[index];
  double score = finding->score / findings->list->score;
  if (finding->place)
    return index >= CTX_DEFAULT_FINDINGS || score < MINOR_SCORE;
  uint32_t loop = ctx_tree_user_loop(&v->tree, finding->sites->context, true);
  return score < NEGLIGIBLE_SCORE && loop && ctx_tree_loop_share(&v->tree, loop) < COLD_LOOP;
}

/* Returns whether any was left out or cut short. */
static bool print_findings(struct ctx_printer *p) {
  struct ctx_view *v = p->view;
  struct ctx_findings findings = {0};
  bool searched = false;
  for (uint32_t i = 0; i < v->selection_count; i++) {
    if (!ctx_has_findings(&v->selections[i]))
      continue;
    struct ctx_assessor assessor;
    ctx_assessor_init(&assessor, &v->selections[i], &v->tree);
    ctx_findings_add(&findings, &assessor);
    ctx_assessor_free(&assessor);
    searched = true;
  }
  if (searched && !findings.count && !findings.omitted) {
    ctx_print(p, CTX_PLAIN, "\n");
    ctx_print(p, CTX_HELP, "No findings.\n");
  }

  bool is_short = !v->options->all && v->options->top <= CTX_DEFAULT_FINDINGS;
  bool after_brief = false, any_brief = false;
  for (uint32_t i = 0; i < findings.count && !v->out->error; i++) {
    const struct ctx_finding *finding = &findings.list[i];
    bool brief = is_short && is_minor(v, &findings, i);
    if (!brief || !after_brief)
      ctx_print(p, CTX_PLAIN, "\n");
    ctx_print_finding(p, finding, i + 1, brief);
    any_brief |= after_brief = brief;
  }
  return findings.omitted || any_brief;
}

struct footer {
  struct ctx_printer *printer;
  bool begun;
};

static void begin_remark(struct footer *footer, enum ctx_ink ink, const char *kind) {
  if (!footer->begun)
    ctx_print(footer->printer, CTX_PLAIN, "\n");
  footer->begun = true;
  ctx_print(footer->printer, ink, "%s: ", kind);
}

static void print_remark(struct footer *footer, enum ctx_ink ink, const char *kind,
                         const char *text) {
  begin_remark(footer, ink, kind);
  ctx_print_wrapped(footer->printer, text);
}

static void print_suppressed(struct footer *footer) {
  const struct ctx_view *v = footer->printer->view;
  bool any = false;
  for (const struct ctx_selection *s = v->selections; s < v->selections + v->selection_count; s++) {
    if (!s->suppressed_rows)
      continue;
    any = true;
    print_remark(footer, CTX_STRONG, "note",
                 ctx_arena_format(v->arena, "Suppressions hid %'lu row%s of %s: %s.",
                                  s->suppressed_rows, ctx_plural(s->suppressed_rows), s->name,
                                  metrics_text(s, s->suppressed)));
  }
  if (!any && v->options->suppressions && v->options->suppressions->count)
    print_remark(footer, CTX_STRONG, "note", "Suppressions hid nothing.");
}

static void print_blind_spots(struct footer *footer) {
  const struct ctx_view *v = footer->printer->view;
  uint32_t count = v->profile->blind_spot_count;
  if (!count)
    return;
  const struct ctx_profile_blind_spot *spots = ctx_ranked_blind_spots(v->arena, v->profile);
  uint32_t shown = v->options->all || count < BLIND_SPOTS ? count : BLIND_SPOTS;
  const char **names = CTX_NEW(v->arena, const char *, shown);
  for (uint32_t i = 0; i < shown; i++)
    names[i] = ctx_short_name(v->arena, v->profile->strings[spots[i].name]);
  struct ctx_out text = ctx_out_to(-1, NULL, 0);
  for (int pass = 0; pass < 2; pass++) { /* The first one measures. */
    text = ctx_out_to(-1, CTX_NEW(v->arena, char, text.total + 1), text.total);
    ctx_out_string(&text, "Accesses inside uninstrumented functions were not seen:");
    for (uint32_t i = 0; i < shown; i++)
      if (!i || strcmp(names[i], names[i - 1])) /* Overloads look alike. */
        ctx_out_format(&text, "%s %s", i ? "," : "", names[i]);
    ctx_out_format(&text, shown < count ? " and %'u more." : ".", count - shown);
  }
  print_remark(footer, CTX_STRONG, "note", text.buffer);
}

static void print_footer(struct ctx_printer *p, bool there_is_more) {
  const struct ctx_view *v = p->view;
  struct footer footer = {.printer = p};
  for (uint32_t i = 0; i < v->profile->loss_count; i++) {
    const struct ctx_profile_loss *loss = &v->profile->losses[i];
    print_remark(&footer, CTX_WARNING, "warning",
                 ctx_arena_format(v->arena, "The profile is not exact (%s: %'lu). %s",
                                  v->profile->strings[loss->name], loss->count,
                                  v->profile->strings[loss->advice]));
  }
  struct ctx_notes notes = ctx_notes_of(&v->tree);
  for (uint32_t i = 0; i < notes.count; i++)
    print_remark(&footer, CTX_WARNING, "note", notes.list[i].text);
  for (uint32_t i = 0; i < p->sources.count; i++)
    if (p->sources.files[i].changed)
      print_remark(&footer, CTX_WARNING, "warning",
                   ctx_arena_format(v->arena,
                                    "%s has changed since it was compiled, so lines that differ "
                                    "are not quoted.",
                                    p->sources.files[i].path));
  print_suppressed(&footer);
  print_blind_spots(&footer);

  const char *path = v->options->profile_path;
  if (!path)
    return;
  begin_remark(&footer, CTX_HELP, there_is_more ? "more" : "profile");
  if (there_is_more)
    ctx_print(p, CTX_PLAIN, "ctxsan report --top=%lu ",
              v->options->top < SUGGESTED_TOP ? SUGGESTED_TOP : 2ul * v->options->top);
  ctx_print(p, CTX_PLAIN, there_is_more && strpbrk(path, " \"$&()*;<>?[\\`|") ? "'%s'\n" : "%s\n",
            path);
}

void ctx_render_text(struct ctx_view *v) {
  struct ctx_printer printer;
  ctx_printer_init(&printer, v);
  print_title(&printer);
  print_summary(&printer);
  ctx_print_spreads(&printer);

  const struct ctx_report_options *options = v->options;
  bool tables = ctx_wants_tables(options);
  bool there_is_more = !tables && print_findings(&printer);
  for (uint32_t i = 0; i < v->selection_count; i++) {
    ctx_print_levels(&printer, &v->selections[i]);
    bool is_drawn =
        !options->tree && ctx_print_histogram(&printer, &v->selections[i],
                                              tables ? ctx_text_grouping(options) : CTX_BY_CONTEXT);
    if (!tables && (is_drawn || ctx_has_findings(&v->selections[i])))
      continue;
    ctx_print(&printer, CTX_PLAIN, "\n");
    ctx_print_table(&printer, &v->selections[i], ctx_text_grouping(options));
  }
  print_footer(&printer, there_is_more);
}
