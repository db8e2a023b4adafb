/* html_metrics.c: all that the page knows about an analysis: its metrics, totals and words. */
#include "common/report/amounts.h"
#include "common/report/evidence.h"
#include "ctxsan/export/html_page.h"
#include "lib/profile/spread.h"

void ctx_html_put_values(struct ctx_html_page *page, const struct ctx_selection *s,
                         const uint64_t *values) {
  uint32_t count = values ? s->analysis->metric_count : 0;
  while (count && !values[count - 1])
    count--;
  ctx_json(page->json, "[");
  for (uint32_t i = 0; i < count; i++)
    ctx_json(page->json, "%lu", values[i]);
  ctx_json(page->json, "]");
}

static void put_metrics(struct ctx_html_page *page, const struct ctx_selection *s) {
  static const char *const combines[] = {[CTXSAN_SUM] = "sum",
                                         [CTXSAN_MAXIMUM] = "maximum",
                                         [CTXSAN_RATIO] = "ratio",
                                         [CTXSAN_UNION] = "union"};
  const char **strings = s->profile->strings;
  ctx_json(page->json, "metrics:[");
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    const struct ctx_profile_metric *m = &s->analysis->metrics[i];
    ctx_json(page->json,
             "{name:%s unit:%s help:%s combine:%s isBase:%u numerator:%u "
             "denominator:%u}",
             strings[m->name], strings[m->unit], strings[m->help], combines[m->combine],
             m->flags & CTX_METRIC_BASE, m->numerator, m->denominator);
  }
  ctx_json(page->json, "] totals:");
  ctx_html_put_values(page, s, s->totals);
}

void ctx_html_describe(struct ctx_html_page *page, const struct ctx_selection *s) {
  const char *metric = page->request->metric;
  ctx_json(page->json, "name:%s help:%s rank:%u blamesEarlier:%u suppressedRows:%lu", s->name,
           s->profile->strings[s->analysis->help], metric ? ctx_find_metric(s, metric) : s->rank,
           s->analysis->flags & CTX_ANALYSIS_BLAMES_EARLIER, s->suppressed_rows);
  ctx_json(page->json, "isTime:%u", (unsigned)!!(s->analysis->flags & CTX_ANALYSIS_TIME));
  ctx_json(page->json, "chargesEarlier:%u hasFindings:%u verb:%s words:[",
           (unsigned)ctx_html_charges_earlier(page, s), (unsigned)ctx_has_findings(s),
           ctx_html_text(s->advisor->verb));
  for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++) {
    const struct ctxsan_waste_words *words = &s->advisor->words[kind];
    uint32_t waste = ctx_waste_metric(s, kind);
    ctx_json(page->json, "{metric:%u adjective:%s singular:%s earlier:%s later:%s}",
             waste == CTX_NO_METRIC ? s->rank : waste, ctx_html_text(words->adjective),
             words->adjective ? ctx_singular(s->arena, words->adjective) : "",
             ctx_html_text(words->earlier_label), ctx_html_text(words->later_label));
  }
  ctx_json(page->json, "]");
  const struct ctx_profile_spread *spread = ctx_total_spread(s, s->rank);
  if (spread)
    ctx_json(page->json, "spread:{metric:%u minimum:%lu maximum:%lu mean:%lu}", s->rank,
             spread->minimum, spread->maximum, spread->sum / s->profile->processes);
  put_metrics(page, s);
}
