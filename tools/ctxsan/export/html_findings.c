/* html_findings.c: the report's findings, for the page. */
#include "common/report/dominant.h"
#include "common/report/findings.h"
#include "ctxsan/export/html_page.h"

enum { FINDINGS = 25, SHOWN_SITES = 12 };

#define FINDING_WEIGHT 1000.0 /* Its source and its callers' come before that of any table. */

static void put_sites(struct ctx_html_page *page, const struct ctx_finding *finding) {
  ctx_json(page->json, "siteCount:%u sites:[", finding->site_count);
  for (uint32_t i = 0; i < finding->site_count && i < SHOWN_SITES; i++) {
    const struct ctx_finding_site *site = &finding->sites[i];
    ctx_json(page->json, "{place:%u kind:%u base:%lu waste:%lu pathWaste:%lu paths:%u}",
             ctx_html_place(page, site->context), site->best_kind, site->usage.base,
             site->usage.waste[site->best_kind], site->path_usage.waste[site->best_kind],
             site->path_count);
    ctx_html_quote(page, site->context, FINDING_WEIGHT);
  }
  ctx_json(page->json, "]");
}

static void put_evidence(struct ctx_html_page *page, const struct ctx_finding *finding) {
  ctx_json(page->json, "evidence:[");
  const struct ctx_finding *f = finding->evidence;
  for (uint32_t i = 0; f && i < SHOWN_SITES; i++, f = f->next_evidence) {
    ctx_json(page->json, "{place:%u analysis:%u kind:%u waste:%lu}",
             ctx_html_place(page, f->sites->context),
             (unsigned)(f->selection - page->view.selections), f->sites->best_kind,
             f->waste[f->sites->best_kind]);
    ctx_html_quote(page, f->sites->context, FINDING_WEIGHT);
  }
  ctx_json(page->json, "]");
}

static void put_finding(struct ctx_html_page *page, const struct ctx_finding *finding) {
  const struct ctx_profile_row *row = ctx_finding_row(finding);
  enum ctxsan_waste kind = finding->sites->best_kind;
  ctx_json(page->json, "{number:%u analysis:%u gain:%.9f kind:%u waste:%lu advice:%s",
           finding->number, (unsigned)(finding->selection - page->view.selections), finding->gain,
           kind, finding->waste[kind], ctx_html_text(finding->advice));
  ctx_html_put_pair(page, row, FINDING_WEIGHT, true);
  put_sites(page, finding);
  put_evidence(page, finding);
  ctx_json(page->json, "isBug:%u", (unsigned)finding->selection->advisor->is_bug);
  struct ctx_dominant dominant = ctx_dominant_at(finding->selection, row->context);
  if (dominant.share > 0 && kind == CTXSAN_WASTE_PLAIN)
    ctx_json(page->json, "value:%s", ctx_dominant_text(page->view.arena, &dominant));
  struct ctx_tree *tree = &page->view.tree;
  uint32_t loop = ctx_tree_user_loop(tree, ctx_blamed_context(finding->selection, row), true);
  if (loop)
    ctx_json(page->json, "loop:%u loopShare:%.9f ownsLoop:%u", ctx_html_place(page, loop),
             ctx_tree_loop_share(tree, loop), (unsigned)!!finding->loop);
  ctx_json(page->json, "}");
}

void ctx_html_findings(struct ctx_html_page *page) {
  struct ctx_findings findings =
      ctx_findings_of(&page->view, FINDINGS, ctx_wants_minor(page->view.options));
  ctx_json(page->json, "{count:%lu minor:%lu hot:[", findings.count + findings.omitted,
           findings.minor);
  for (uint32_t i = 0; i < findings.hot_count; i++)
    ctx_json(
        page->json, "%u",
        ctx_html_function(page, page->view.profile->contexts[findings.hot[i].context].function));
  ctx_json(page->json, "] rows:[");
  for (uint32_t i = 0; i < findings.count; i++)
    put_finding(page, &findings.list[i]);
  ctx_json(page->json, "]}");
}
