/* text.c: the report for people: a summary, the findings or tables, then the caveats. */
#include "common/profile/metric.h"
#include "common/report/printer.h"

#include <string.h>

enum { COMMAND_WIDTH = 64 };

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

static void print_totals(struct ctx_printer *p, const struct ctx_selection *s) {
  const char *summary = ctx_histogram_summary(s);
  if (summary) {
    ctx_print(p, CTX_PLAIN, "%s\n", summary);
    return;
  }
  if (!ctx_has_findings(s) || s->base == CTX_NO_METRIC) {
    ctx_print_wrapped(p, ctx_metrics_text(s, s->totals));
    return;
  }
  uint32_t plain = ctx_waste_metric(s, CTXSAN_WASTE_PLAIN),
           weak = ctx_waste_metric(s, CTXSAN_WASTE_WEAK);
  uint64_t base = s->totals[s->base];
  ctx_print(p, CTX_STRONG, "%5s", ctx_percent(s->arena, ctx_share(s->totals[plain], base)));
  ctx_print(p, CTX_PLAIN, "  %s of %s", ctx_amount(s, plain, s->totals[plain]),
            ctx_metric_text(s, s->totals, s->base));
  if (weak != CTX_NO_METRIC && s->totals[weak] > s->totals[plain] / 100)
    ctx_print(p, CTX_PLAIN, "; another %s", ctx_waste_text(s, CTXSAN_WASTE_WEAK, s->totals[weak]));
  ctx_print(p, CTX_PLAIN, "\n");
}

void ctx_print_summary(struct ctx_printer *p) {
  print_title(p);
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
  struct ctx_findings findings = ctx_findings_of(v, CTX_DEFAULT_FINDINGS);
  if (findings.were_sought && !findings.count && !findings.omitted) {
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

void ctx_print_results(struct ctx_printer *p, ctx_flat_table_printer *print_table) {
  const struct ctx_view *v = p->view;
  const struct ctx_report_options *options = v->options;
  bool tables = ctx_wants_tables(options);
  bool there_is_more = !tables && print_findings(p);
  for (uint32_t i = 0; i < v->selection_count; i++) {
    ctx_print_levels(p, &v->selections[i]);
    bool is_drawn =
        !options->tree && ctx_print_histogram(p, &v->selections[i],
                                              tables ? ctx_text_grouping(options) : CTX_BY_CONTEXT);
    if (!tables && (is_drawn || ctx_has_findings(&v->selections[i])))
      continue;
    ctx_print(p, CTX_PLAIN, "\n");
    print_table(p, &v->selections[i], ctx_text_grouping(options));
  }
  ctx_print_footer(p, there_is_more);
}
