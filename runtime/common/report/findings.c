#include "common/report/findings.h"

#include "common/profile/metric.h"
#include "common/report/amounts.h"
#include "common/report/overlap.h"
#include "common/report/table.h"
#include "common/support/out.h"
#include "common/support/sort.h"

#include <string.h>

/* A bug goes before any amount of waste. */
#define BUG_SCORE 1e15

/* Waste with no known fix saves next to nothing, but keeps its order. */
#define NO_FIX_FACTOR 0.001
#define NO_FIX                                                                                     \
  "Leave this unless its function is hot. Then look for a caller or a case in which all of it is " \
  "wasted."
#define NO_LINE "The lines that led here were merged. Raise max_contexts to find them."

#define HOT_FUNCTION 0.05
#define TRIFLE 0.01 /* Of its analysis's waste. */

/* The findings of several analyses, and where their gains lie. */
struct pool {
  struct ctx_finding *findings;
  struct ctx_blame *blames;
  uint32_t finding_count, blame_count;
};

struct gatherer {
  const struct ctx_assessor *assessor;
  const struct ctx_selection *selection;
  struct ctx_arena *arena;
  struct ctx_map site_ids, finding_ids; /* Indexes, plus one. */
  struct ctx_finding_site *sites;
  struct ctx_finding *findings;
  uint32_t site_count, finding_count;
  uint32_t *site_of;     /* For each context that is blamed for something. */
  double *scores;        /* The same. */
  struct ctx_map advice; /* By context, if findings go by that. */
  struct ctx_map fixes;  /* By place: the advisor's key of a fix that it shares with others. */
};

static uint32_t loop_of(const struct gatherer *g, uint32_t context) {
  return g->selection->advisor->is_by_function
             ? 0
             : ctx_tree_user_loop(g->assessor->tree, context, false);
}

/* Equal for the contexts of one finding. */
static uint64_t place_of(const struct gatherer *g, uint32_t context) {
  const struct ctx_profile_context *contexts = g->selection->profile->contexts;
  if (g->selection->advisor->is_by_advice)
    return ctx_map_get(&g->advice, context + UINT64_C(1)) + 1;
  if (g->selection->advisor->is_by_function)
    return contexts[ctx_finding_owner(g->selection, context)].function + UINT64_C(1);
  uint32_t loop = loop_of(g, context);
  return loop ? ~ctx_place(&contexts[loop], true)
              : ctx_place(&contexts[g->assessor->tree->sites[context]], false);
}

static uint32_t intern_site(struct gatherer *g, uint32_t context) {
  uint32_t frame = g->assessor->tree->sites[context];
  uint64_t site = ctx_place(&g->selection->profile->contexts[frame], true);
  uint64_t place = place_of(g, context), fix = ctx_map_get(&g->fixes, place);
  place = fix ? ctx_hash(0, fix) : place;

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

static void gather_advice(struct gatherer *g) {
  const struct ctx_selection *s = g->selection;
  for (uint32_t i = 0; i < s->analysis->row_count; i++) {
    struct ctxsan_evidence e =
        ctx_assess(g->assessor, &s->analysis->rows[i], values_of(s, i), CTXSAN_WASTE_PLAIN);
    if (e.waste)
      *ctx_map_at(g->arena, &g->advice, e.blamed + UINT64_C(1)) = (uintptr_t)s->advisor->advise(&e);
  }
}

static void gather_fixes(struct gatherer *g) {
  const struct ctx_selection *s = g->selection;
  struct ctx_map heaviest = {0}; /* By place: the time of its heaviest row so far. */
  for (uint32_t i = 0; i < s->analysis->row_count; i++) {
    if (!ctx_selected_value(s, i, g->assessor->metrics[CTXSAN_WASTE_PLAIN]))
      continue;
    struct ctxsan_evidence e =
        ctx_assess(g->assessor, &s->analysis->rows[i], values_of(s, i), CTXSAN_WASTE_PLAIN);
    uint64_t place = place_of(g, e.blamed), time = (uint64_t)(e.time * g->assessor->run);
    uint64_t *most = ctx_map_at(g->arena, &heaviest, place);
    if (time > *most) {
      *most = time;
      *ctx_map_at(g->arena, &g->fixes, place) = s->advisor->common_fix(&e);
    }
  }
  ctx_map_free(g->arena, &heaviest);
}

static void score_row(struct gatherer *g, uint32_t index, enum ctxsan_waste kind) {
  uint32_t metric = g->assessor->metrics[kind];
  uint64_t waste = metric == CTX_NO_METRIC ? 0 : ctx_selected_value(g->selection, index, metric);
  if (!waste)
    return;
  const struct ctx_profile_row *row = &g->selection->analysis->rows[index];
  struct ctxsan_evidence evidence =
      ctx_assess(g->assessor, row, values_of(g->selection, index), kind);
  double score =
      g->selection->advisor->is_bug ? BUG_SCORE : ctx_score(g->selection->advisor, &evidence);
  g->scores[evidence.blamed] += score;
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

/* Leaves no sites to a finding that has no waste. */
static void add_up_sites(struct gatherer *g) {
  ctx_sort(g->sites, g->site_count, sizeof *g->sites, by_finding_then_score,
           (void *)g->selection->profile);
  for (uint32_t i = 0; i < g->site_count; i++) {
    const struct ctx_finding_site *site = &g->sites[i];
    if (!(site->score > 0))
      continue;
    struct ctx_finding *finding = &g->findings[site->finding];
    if (!finding->site_count++)
      finding->sites = site;
    finding->score += site->score;
    for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++)
      finding->waste[kind] = ctx_add(finding->waste[kind], site->usage.waste[kind]);
  }
}

/* Library code whose callers were merged adds up the waste of many lines, and names none. */
static bool has_lost_its_line(const struct ctx_profile *p, uint32_t context) {
  return !strcmp(p->strings[p->functions[p->contexts[context].function].name], CTX_MERGED_CONTEXTS);
}

/* Returns the factor by which that changed its score. */
static double judge(const struct gatherer *g, struct ctx_finding *finding) {
  const struct ctx_selection *s = g->selection;
  const struct ctx_profile_row *row = ctx_finding_row(finding);
  finding->loop = loop_of(g, ctx_blamed_context(s, row));
  finding->advice = ctx_advice(g->assessor, row, values_of(s, finding->sites->best_row),
                               finding->sites->best_kind);
  if (s->advisor->is_bug)
    return 1;
  double factor = 1;
  if (!finding->advice && s->advisor->advise) {
    finding->advice = s->advisor->otherwise ? s->advisor->otherwise : NO_FIX;
    factor = NO_FIX_FACTOR;
  }
  if (has_lost_its_line(s->profile, finding->sites->context)) {
    finding->advice = NO_LINE;
    factor = NO_FIX_FACTOR;
  }
  finding->score *= factor;
  finding->gain = ctx_gain_of(g->assessor->tree, finding->score);
  return factor;
}

static void add_findings(struct pool *pool, const struct ctx_assessor *assessor) {
  const struct ctx_selection *s = assessor->selection;
  uint32_t contexts = s->profile->context_count;
  struct gatherer g = {.assessor = assessor,
                       .selection = s,
                       .arena = s->arena,
                       .site_of = CTX_NEW_DENSE(s->arena, uint32_t, contexts),
                       .scores = CTX_NEW(s->arena, double, contexts)};
  if (s->advisor->is_by_advice && s->advisor->advise)
    gather_advice(&g);
  if (s->advisor->common_fix)
    gather_fixes(&g);
  gather_contexts(&g);
  if (!g.sites)
    return;
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    ctx_prefetch_after(assessor, row);
    for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++)
      score_row(&g, row, kind);
  }
  gather_paths(&g);

  uint32_t first_blame = pool->blame_count;
  for (uint32_t i = 0; i < contexts && !s->advisor->is_bug; i++)
    if (g.scores[i] > 0)
      *CTX_PUSH(s->arena, pool->blames, pool->blame_count) =
          (struct ctx_blame){i, g.sites[g.site_of[i]].finding, g.scores[i]};
  ctx_arena_release(s->arena, g.site_of, contexts, sizeof *g.site_of);
  ctx_arena_release(s->arena, g.scores, contexts, sizeof *g.scores);

  add_up_sites(&g);
  struct {
    uint32_t index;
    double factor;
  } *moves = ctx_arena_array(s->arena, g.finding_count, sizeof *moves);
  for (uint32_t i = 0; i < g.finding_count; i++) {
    if (!g.findings[i].site_count)
      continue;
    moves[i].index = pool->finding_count;
    moves[i].factor = judge(&g, &g.findings[i]);
    *CTX_PUSH(s->arena, pool->findings, pool->finding_count) = g.findings[i];
  }
  for (uint32_t i = first_blame; i < pool->blame_count; i++) {
    struct ctx_blame *blame = &pool->blames[i];
    blame->score *= moves[blame->finding].factor;
    blame->finding = moves[blame->finding].index;
  }
}

struct ctx_findings ctx_findings_in(const struct ctx_assessor *assessor) {
  struct pool pool = {0};
  add_findings(&pool, assessor);
  ctx_arena_release_grown(pool.blames);
  ctx_sort(pool.findings, pool.finding_count, sizeof *pool.findings, best_first, NULL);
  return (struct ctx_findings){.list = pool.findings, .count = pool.finding_count};
}

/* An analysis with no advice has no say in its gain, and whoever loaded it wants to see it. */
static bool is_minor(const struct ctx_finding *finding) {
  const struct ctxsan_advisor *advisor = finding->selection->advisor;
  return finding->gain < CTXSAN_LEAST_GAIN && advisor->advise && !advisor->is_bug;
}

static int worst_first(const void *a, const void *b, void *findings) {
  const struct ctx_finding *list = findings;
  return best_first(&list[*(const uint32_t *)b], &list[*(const uint32_t *)a], NULL);
}

/* Nearly any call or loop has a few wasted bytes, which say nothing about it. */
static bool is_trifle(const struct ctx_finding *finding) {
  const struct ctx_selection *s = finding->selection;
  return is_minor(finding) && !s->options->all &&
         (double)finding->waste[finding->sites->best_kind] < TRIFLE * (double)s->totals[s->rank];
}

/* A lead gains no less than its evidence, which its fix removes. */
static void attach_evidence(struct ctx_arena *arena, struct pool *pool) {
  uint32_t *order = CTX_NEW(arena, uint32_t, pool->finding_count);
  for (uint32_t i = 0; i < pool->finding_count; i++)
    order[i] = i;
  ctx_sort(order, pool->finding_count, sizeof *order, worst_first, pool->findings);
  for (uint32_t i = 0; i < pool->finding_count; i++) {
    struct ctx_finding *finding = &pool->findings[order[i]], *lead = ctx_lead_of(finding);
    if (finding->score > lead->score)
      lead->score = finding->score, lead->gain = finding->gain;
    if (lead == finding || is_trifle(finding))
      continue;
    finding->next_evidence = lead->evidence;
    lead->evidence = finding;
  }
}

/* The user's frame that a context's time goes to. */
static uint32_t user_frame(const struct ctx_tree *tree, uint32_t context) {
  const struct ctx_profile *p = tree->profile;
  const struct ctx_profile_context *c = &p->contexts[context];
  bool is_callee = p->functions[c->function].flags & CTX_FUNCTION_UNINSTRUMENTED && c->parent;
  return tree->sites[is_callee ? c->parent : context];
}

static int hottest_first(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct ctx_hot_function *x = a, *y = b;
  int order = CTX_ORDER(y->share, x->share);
  return order ? order : CTX_ORDER(x->context, y->context);
}

static void find_hot_functions(struct ctx_findings *findings, const struct ctx_tree *tree,
                               const struct pool *pool, const uint32_t *holders) {
  const struct ctx_profile *p = tree->profile;
  struct ctx_hot_function *all = CTX_NEW(tree->arena, struct ctx_hot_function, p->function_count);
  struct ctx_map loops = {0}; /* What is inlined into a finding's loop belongs to it. */
  for (uint32_t i = 0; i < pool->finding_count; i++)
    if (pool->findings[i].loop && !is_minor(ctx_lead_of(&pool->findings[i])))
      *ctx_map_at(tree->arena, &loops, ctx_place(&p->contexts[pool->findings[i].loop], true)) = 1;
  for (uint32_t i = 1; i < p->context_count; i++) {
    uint32_t loop = p->contexts[i].loop;
    if (!tree->own_time[i] || (loop && ctx_map_get(&loops, ctx_place(&p->contexts[loop], true))) ||
        (holders[i] && pool->findings && !is_minor(ctx_lead_of(&pool->findings[holders[i] - 1]))))
      continue;
    uint32_t frame = user_frame(tree, i);
    if (has_lost_its_line(p, frame))
      continue;
    struct ctx_hot_function *function = &all[p->contexts[frame].function];
    function->context = frame;
    function->share += ctx_share(tree->own_time[i], tree->time);
  }
  for (uint32_t i = 0; i < pool->finding_count; i++) {
    struct ctx_finding *finding = &pool->findings[i];
    if (is_minor(ctx_lead_of(finding)))
      continue;
    all[p->contexts[finding->loop].function].share = 0;
    uint32_t sites = finding->selection->advisor->is_by_advice ? 1 : finding->site_count;
    for (uint32_t site = 0; site < sites; site++)
      all[p->contexts[finding->sites[site].context].function].share = 0;
  }
  ctx_sort(all, p->function_count, sizeof *all, hottest_first, NULL);
  for (uint32_t i = 0; i < p->function_count && i < CTX_HOT_FUNCTIONS; i++)
    if (all[i].share >= HOT_FUNCTION)
      findings->hot[findings->hot_count++] = all[i];
}

static void choose(struct ctx_findings *findings, const struct ctx_view *view,
                   const struct pool *pool, uint32_t by_default, bool with_minor) {
  uint32_t count = 0, most = ctx_shown_count(view->options, UINT32_MAX, by_default);
  for (const struct ctx_finding *f = pool->findings; f < pool->findings + pool->finding_count; f++)
    if (!f->lead && !with_minor && is_minor(f))
      findings->minor++;
    else if (!f->lead)
      *CTX_PUSH(view->arena, findings->list, count) = *f;
  ctx_sort(findings->list, count, sizeof *findings->list, best_first, NULL);
  uint32_t *taken = CTX_NEW(view->arena, uint32_t, view->selection_count);
  for (uint32_t i = 0; i < count; i++) {
    findings->list[i].number = i + 1;
    if (taken[findings->list[i].selection - view->selections]++ < most)
      findings->list[findings->count++] = findings->list[i];
  }
  findings->omitted = count - findings->count;
}

struct ctx_findings ctx_findings_of(struct ctx_view *view, uint32_t by_default, bool with_minor) {
  struct ctx_findings findings = {0};
  struct pool pool = {0};
  for (uint32_t i = 0; i < view->selection_count; i++) {
    if (!ctx_has_findings(&view->selections[i]))
      continue;
    struct ctx_assessor assessor;
    ctx_assessor_init(&assessor, &view->selections[i], &view->tree);
    add_findings(&pool, &assessor);
    ctx_assessor_free(&assessor);
    findings.were_sought = true;
  }
  if (!findings.were_sought)
    return findings;
  uint32_t *holders = ctx_find_overlaps(&view->tree, pool.findings, pool.blames, pool.blame_count);
  ctx_arena_release_grown(pool.blames);
  attach_evidence(view->arena, &pool);
  const struct ctx_report_options *o = view->options;
  if (!o->analysis && !o->one_thread && !o->focus && !o->ignore) /* Else some may be hidden. */
    find_hot_functions(&findings, &view->tree, &pool, holders);
  ctx_arena_release(view->arena, holders, view->profile->context_count, sizeof *holders);
  choose(&findings, view, &pool, by_default, with_minor);
  return findings;
}

const char *ctx_gain_text(struct ctx_arena *arena, double gain) {
  return ctx_arena_format(arena, "%.0f%%", gain < 0.99 ? 100 * gain : 99);
}

const char *ctx_evidence_text(const struct ctx_finding *finding) {
  const struct ctx_selection *s = finding->selection;
  enum ctxsan_waste kind = finding->sites->best_kind;
  return ctx_arena_format(s->arena, "%s, %s", s->name,
                          ctx_waste_text(s, kind, finding->waste[kind]));
}
