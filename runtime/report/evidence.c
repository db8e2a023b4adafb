#include "report/evidence.h"

#include "profile/metric.h"

uint32_t ctx_waste_metric(const struct ctx_selection *s, enum ctx_waste kind) {
  const char *name = ctx_guide_for(s->name)->words[kind].metric;
  uint32_t metric = name                      ? ctx_find_metric(s, name)
                    : kind == CTX_WASTE_PLAIN ? s->rank
                                              : CTX_NO_METRIC;
  bool usable = metric != CTX_NO_METRIC && s->analysis->metrics[metric].combine == CTXSAN_SUM &&
                !(s->analysis->metrics[metric].flags & CTX_METRIC_BASE);
  return usable ? metric : CTX_NO_METRIC;
}

bool ctx_has_findings(const struct ctx_selection *s) {
  return (s->has_pairs || ctx_guide_for(s->name)->analysis ||
          s->rank == ctx_find_metric(s, "wasted")) &&
         ctx_waste_metric(s, CTX_WASTE_PLAIN) != CTX_NO_METRIC;
}

uint32_t ctx_blamed_context(const struct ctx_selection *s, const struct ctx_profile_row *row) {
  return s->analysis->flags & CTX_ANALYSIS_BLAMES_EARLIER && row->earlier ? row->earlier
                                                                          : row->context;
}

static void add_value(const struct ctx_selection *s, uint64_t *sum, uint32_t row, uint32_t metric) {
  uint64_t value = metric == CTX_NO_METRIC ? 0 : ctx_selected_value(s, row, metric);
  if (value)
    *sum = ctx_add(*sum, value);
}

void ctx_assessor_init(struct ctx_assessor *assessor, const struct ctx_selection *s,
                       const struct ctx_tree *tree) {
  *assessor = (struct ctx_assessor){
      .selection = s,
      .tree = tree,
      .guide = ctx_guide_for(s->name),
      .usage = CTX_NEW(s->arena, struct ctx_usage, s->profile->context_count)};
  for (enum ctx_waste kind = 0; kind < CTX_WASTE_KINDS; kind++)
    assessor->metrics[kind] = ctx_waste_metric(s, kind);
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    struct ctx_usage *usage = &assessor->usage[ctx_blamed_context(s, &s->analysis->rows[row])];
    add_value(s, &usage->base, row, s->base);
    for (enum ctx_waste kind = 0; kind < CTX_WASTE_KINDS; kind++)
      add_value(s, &usage->waste[kind], row, assessor->metrics[kind]);
  }
}

void ctx_assessor_free(struct ctx_assessor *assessor) {
  ctx_arena_release(assessor->selection->arena, assessor->usage,
                    assessor->selection->profile->context_count, sizeof *assessor->usage);
  assessor->usage = NULL;
}

struct ctx_evidence ctx_assess(const struct ctx_assessor *assessor,
                               const struct ctx_profile_row *row, const uint64_t *values,
                               enum ctx_waste kind) {
  const struct ctx_tree *tree = assessor->tree;
  const struct ctx_profile *p = tree->profile;
  const struct ctx_profile_context *later = &p->contexts[row->context];
  const struct ctx_profile_context *earlier = &p->contexts[row->earlier];
  uint32_t blamed = ctx_blamed_context(assessor->selection, row);
  struct ctx_usage usage = assessor->usage[blamed];
  uint64_t waste = ctx_add(usage.waste[CTX_WASTE_PLAIN], kind ? usage.waste[kind] : 0);
  return (struct ctx_evidence){
      .arena = tree->arena,
      .profile = p,
      .tree = tree,
      .selection = assessor->selection,
      .row = row,
      .values = values,
      .object = &p->objects[row->object],
      .blamed = blamed,
      .kind = kind,
      .later = {later->flags, ctx_tree_callee(tree, row->context)},
      .earlier = {earlier->flags, ctx_tree_callee(tree, row->earlier)},
      .share = waste < usage.base ? ctx_share(waste, usage.base) : 1,
      .same_site = later == earlier,
      .same_frame = later->parent == earlier->parent && later->function == earlier->function,
      .same_loop = later->loop == earlier->loop && ctx_tree_is_small_loop(tree, later->loop),
      .in_loop = ctx_tree_is_small_loop(tree, tree->around[blamed]),
  };
}

const char *ctx_advice(const struct ctx_assessor *assessor, const struct ctx_profile_row *row,
                       const uint64_t *values, enum ctx_waste kind) {
  if (!assessor->guide->advise || (assessor->guide->needs_pair && !row->earlier))
    return NULL;
  struct ctx_evidence evidence = ctx_assess(assessor, row, values, kind);
  return assessor->guide->advise(&evidence);
}
