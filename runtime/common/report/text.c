/* text.c: the report for people: a summary, the findings or tables, then the caveats. */
#include "common/profile/metric.h"
#include "common/report/printer.h"

#include <string.h>

enum { COMMAND_WIDTH = 64 };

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

static void print_findings(struct ctx_printer *p, const struct ctx_findings *findings) {
  if (findings->were_sought && !findings->count && !findings->omitted) {
    ctx_print(p, CTX_PLAIN, "\n");
    ctx_print(p, CTX_HELP, "%s\n",
              findings->minor ? "Nothing is worth fixing: no finding would save 1% of the run. "
                                "--all shows the smaller ones."
                              : "No findings. CtxSan sees nothing worth fixing.");
  }
  for (uint32_t i = 0; i < findings->count && !p->view->out->error; i++) {
    ctx_print(p, CTX_PLAIN, "\n");
    ctx_print_finding(p, &findings->list[i], findings->list[i].number);
  }
}

static void print_hot_functions(struct ctx_printer *p, const struct ctx_findings *findings) {
  if (!findings->hot_count)
    return;
  ctx_print(p, CTX_PLAIN, "\n");
  ctx_print(p, CTX_STRONG, "Hot functions with no finding, by share of the run:\n");
  for (uint32_t i = 0; i < findings->hot_count; i++)
    ctx_print(p, CTX_PLAIN, "  %5s  %s\n", ctx_percent(p->view->arena, findings->hot[i].share),
              ctx_function_name(p, findings->hot[i].context));
}

void ctx_print_results(struct ctx_printer *p, ctx_flat_table_printer *print_table) {
  const struct ctx_view *v = p->view;
  const struct ctx_report_options *options = v->options;
  bool tables = ctx_wants_tables(options);
  struct ctx_findings findings = {0};
  if (!tables)
    findings = ctx_findings_of(p->view, CTX_DEFAULT_FINDINGS, ctx_wants_minor(options));
  print_findings(p, &findings);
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
  print_hot_functions(p, &findings);
  ctx_print_footer(p, findings.omitted);
}
