#include "common/report/findings.h"

#include "common/profile/metric.h"
#include "common/report/table.h"
#include "common/support/sort.h"

struct gatherer {
  const struct ctx_assessor *assessor;
  const struct ctx_selection *selection;
  struct ctx_arena *arena;
  struct ctx_map site_ids, finding_ids; /* Indexes, plus one. */
  struct ctx_finding_site *sites;
  struct ctx_finding *findings;
  uint32_t site_count, finding_count;
  uint32_t *site_of; /* For each context that is blamed for something. */
};

static uint32_t intern_site(struct gatherer *g, uint32_t context) {
  const struct ctx_profile_context *contexts = g->selection->profile->contexts;
  uint32_t frame = g->assessor->tree->sites[context];
  uint32_t loop = ctx_tree_user_loop(g->assessor->tree, context, false);
  uint64_t site = ctx_place(&contexts[frame], true);
  uint64_t place = loop ? ~ctx_place(&contexts[loop], true) : ctx_place(&contexts[frame], false);

  uint64_t *id = ctx_map_at(g->arena, &g->site_ids, ctx_hash(ctx_hash(0, place), site));
  if (!*id) {
    uint64_t *finding = ctx_map_at(g->arena, &g->finding_ids, place);
    if (!*finding) {
      CTX_PUSH(g->arena, g->findings, g->finding_count)->selection = g->selection;
      *finding = g->finding_count;
    }
    *CTX_PUSH(g->arena, g->sites, g->site_count) =
        (struct ctx_finding_site){.context = frame, .finding = (uint32_t)*finding - 1};
    *id = g->site_count;
  }
  return (uint32_t)*id - 1;
}

static bool has_waste(const struct ctx_usage *usage) {
  return usage->waste[CTXSAN_WASTE_PLAIN] || usage->waste[CTXSAN_WASTE_WEAK];
}

static void gather_contexts(struct gatherer *g) {
  for (uint32_t context = 0; context < g->selection->profile->context_count; context++) {
    const struct ctx_usage *usage = &g->assessor->usage[context];
    if (!usage->base && !has_waste(usage))
      continue;
    g->site_of[context] = intern_site(g, context);
    ctx_add_usage(&g->sites[g->site_of[context]].usage, usage);
  }
}

static uint32_t caller_of(const struct gatherer *g, uint32_t context) {
  return g->selection->profile->contexts[g->assessor->tree->sites[context]].parent;
}

/* Counts the callers that lead to waste at each site, and measures that of its best row. */
static void gather_paths(struct gatherer *g) {
  const struct ctx_selection *s = g->selection;
  bool *seen = CTX_NEW_DENSE(g->arena, bool, s->profile->context_count); /* By the user's frame. */
  for (uint32_t context = 0; context < s->profile->context_count; context++) {
    const struct ctx_usage *usage = &g->assessor->usage[context];
    if (!usage->base && !has_waste(usage))
      continue;
    struct ctx_finding_site *site = &g->sites[g->site_of[context]];
    uint32_t caller = caller_of(g, context);
    if (caller == caller_of(g, ctx_blamed_context(s, &s->analysis->rows[site->best_row])))
      ctx_add_usage(&site->path_usage, usage);
    bool *is_seen = &seen[g->assessor->tree->sites[context]];
    site->path_count += has_waste(usage) && (!*is_seen || !site->path_count);
    *is_seen |= has_waste(usage);
  }
  ctx_arena_release(g->arena, seen, s->profile->context_count, sizeof *seen);
}

static const uint64_t *values_of(const struct ctx_selection *s, uint32_t row) {
  return s->analysis->values + (size_t)row * s->analysis->metric_count;
}

static void score_row(struct gatherer *g, uint32_t index, enum ctxsan_waste kind) {
  uint32_t metric = g->assessor->metrics[kind];
  uint64_t waste = metric == CTX_NO_METRIC ? 0 : ctx_selected_value(g->selection, index, metric);
  if (!waste)
    return;
  const struct ctx_profile_row *row = &g->selection->analysis->rows[index];
  struct ctxsan_evidence evidence =
      ctx_assess(g->assessor, row, values_of(g->selection, index), kind);
  double score = ctx_gain(g->selection->advisor, &evidence);
  struct ctx_finding_site *site = &g->sites[g->site_of[ctx_blamed_context(g->selection, row)]];
  site->score += score;
  if (score > site->best_score) {
    site->context = g->assessor->tree->sites[evidence.blamed];
    site->best_score = score;
    site->best_row = index;
    site->best_kind = kind;
  }
}

static int by_finding_then_score(const void *a, const void *b, void *profile) {
  const struct ctx_profile_context *contexts = ((const struct ctx_profile *)profile)->contexts;
  const struct ctx_finding_site *x = a, *y = b;
  int order = CTX_ORDER(x->finding, y->finding);
  if (!order)
    order = CTX_ORDER(y->score, x->score);
  return order ? order : CTX_ORDER(contexts[x->context].line, contexts[y->context].line);
}

static int best_first(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct ctx_finding *x = a, *y = b;
  int order = CTX_ORDER(y->score, x->score);
  if (!order)
    order = CTX_ORDER(x->selection->analysis, y->selection->analysis);
  return order ? order : CTX_ORDER((uintptr_t)x->sites, (uintptr_t)y->sites);
}

/* Returns how many findings have waste. They come first. */
static uint32_t rank(struct gatherer *g) {
  ctx_sort(g->sites, g->site_count, sizeof *g->sites, by_finding_then_score,
           (void *)g->selection->profile);
  uint32_t count = 0;
  for (uint32_t i = 0; i < g->site_count; i++) {
    const struct ctx_finding_site *site = &g->sites[i];
    if (!(site->score > 0))
      continue;
    struct ctx_finding *finding = &g->findings[site->finding];
    if (!finding->site_count++) {
      finding->sites = site;
      count++;
    }
    finding->score += site->score;
    for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++)
      finding->waste[kind] = ctx_add(finding->waste[kind], site->usage.waste[kind]);
  }
  ctx_sort(g->findings, g->finding_count, sizeof *g->findings, best_first, NULL);
  return count;
}

static void add_findings(struct ctx_findings *findings, const struct ctx_assessor *assessor,
                         uint32_t by_default) {
  const struct ctx_selection *s = assessor->selection;
  struct gatherer g = {.assessor = assessor,
                       .selection = s,
                       .arena = s->arena,
                       .site_of = CTX_NEW_DENSE(s->arena, uint32_t, s->profile->context_count)};
  gather_contexts(&g);

  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    ctx_prefetch_after(assessor, row);
    for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++)
      score_row(&g, row, kind);
  }
  gather_paths(&g);
  ctx_arena_release(s->arena, g.site_of, s->profile->context_count, sizeof *g.site_of);

  uint32_t count = rank(&g), shown = ctx_shown_count(s->options, count, by_default);
  findings->omitted += count - shown;
  for (uint32_t i = 0; i < shown; i++) {
    struct ctx_finding finding = g.findings[i];
    const struct ctx_profile_row *row = ctx_finding_row(&finding);
    uint32_t blamed = ctx_blamed_context(s, row);
    finding.place = i;
    finding.loop = ctx_tree_user_loop(assessor->tree, blamed, false);
    finding.advice =
        ctx_advice(assessor, row, values_of(s, finding.sites->best_row), finding.sites->best_kind);
    *CTX_PUSH(s->arena, findings->list, findings->count) = finding;
  }
  ctx_sort(findings->list, findings->count, sizeof *findings->list, best_first, NULL);
}

void ctx_findings_add(struct ctx_findings *findings, const struct ctx_assessor *assessor) {
  add_findings(findings, assessor, CTX_DEFAULT_FINDINGS);
}

struct ctx_findings ctx_findings_of(struct ctx_view *view, uint32_t by_default) {
  struct ctx_findings findings = {0};
  for (uint32_t i = 0; i < view->selection_count; i++) {
    if (!ctx_has_findings(&view->selections[i]))
      continue;
    struct ctx_assessor assessor;
    ctx_assessor_init(&assessor, &view->selections[i], &view->tree);
    add_findings(&findings, &assessor, by_default);
    ctx_assessor_free(&assessor);
    findings.were_sought = true;
  }
  return findings;
}
