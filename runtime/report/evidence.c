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

static void add_value(const struct ctx_selection *s, uint64_t *sum, uint32_t row, uint32_t metric) {
  uint64_t value = metric == CTX_NO_METRIC ? 0 : ctx_selected_value(s, row, metric);
  if (value)
    *sum = ctx_add(*sum, value);
}

static enum ctx_carrier carrier_of(const struct ctx_tree *tree, const struct ctx_profile_row *row) {
  if (!row->scope)
    return CTX_CARRIER_UNKNOWN;
  if (row->flags & CTX_ROW_SAME_ITERATION)
    return CTX_CARRIER_NONE;
  return row->scope == tree->around[row->context] ? CTX_CARRIER_INNER : CTX_CARRIER_OUTER;
}

static struct ctx_usage *object_usage(const struct ctx_assessor *assessor,
                                      const struct ctx_profile_row *row) {
  struct ctx_arena *arena = assessor->selection->arena;
  uint64_t *entry = ctx_map_at(arena, assessor->by_object,
                               ctx_pair(ctx_blamed_context(assessor->selection, row), row->object));
  if (!*entry)
    *entry = (uintptr_t)CTX_NEW(arena, struct ctx_usage, 1);
  return (struct ctx_usage *)*entry;
}

/* Null unless the row's accesses are two sites of one loop. */
static uint64_t *pair_waste(const struct ctx_assessor *assessor,
                            const struct ctx_profile_row *row) {
  const struct ctx_profile_context *contexts = assessor->tree->profile->contexts;
  uint32_t loop = contexts[row->context].loop;
  if (!loop || row->context == row->earlier || contexts[row->earlier].loop != loop)
    return NULL;
  return ctx_map_at(assessor->selection->arena, assessor->by_pair,
                    ctx_pair(row->context, row->earlier));
}

static void add_row(const struct ctx_assessor *assessor, struct ctx_usage *usage, uint32_t row) {
  const struct ctx_selection *s = assessor->selection;
  add_value(s, &usage->base, row, s->base);
  for (enum ctx_waste kind = 0; kind < CTX_WASTE_KINDS; kind++)
    add_value(s, &usage->waste[kind], row, assessor->metrics[kind]);
  if (carrier_of(assessor->tree, &s->analysis->rows[row]) == CTX_CARRIER_OUTER)
    add_value(s, &usage->outer, row, assessor->metrics[CTX_WASTE_PLAIN]);
}

void ctx_assessor_init(struct ctx_assessor *assessor, const struct ctx_selection *s,
                       struct ctx_tree *tree) {
  *assessor = (struct ctx_assessor){
      .selection = s,
      .tree = tree,
      .guide = ctx_guide_for(s->name),
      .usage = CTX_NEW_DENSE(s->arena, struct ctx_usage, s->profile->context_count),
      .by_object = CTX_NEW(s->arena, struct ctx_map, 1),
      .by_pair = CTX_NEW(s->arena, struct ctx_map, 1)};
  for (enum ctx_waste kind = 0; kind < CTX_WASTE_KINDS; kind++)
    assessor->metrics[kind] = ctx_waste_metric(s, kind);
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    const struct ctx_profile_row *key = &s->analysis->rows[row];
    ctx_prefetch_after(assessor, row);
    add_row(assessor, &assessor->usage[ctx_blamed_context(s, key)], row);
    if (key->object)
      add_row(assessor, object_usage(assessor, key), row);
    uint64_t *pair = pair_waste(assessor, key);
    for (enum ctx_waste kind = 0; pair && kind < CTX_WASTE_KINDS; kind++)
      add_value(s, pair, row, assessor->metrics[kind]);
  }
}

void ctx_assessor_free(struct ctx_assessor *assessor) {
  ctx_arena_release(assessor->selection->arena, assessor->usage,
                    assessor->selection->profile->context_count, sizeof *assessor->usage);
  assessor->usage = NULL;
  ctx_map_free(assessor->selection->arena, assessor->by_object);
  ctx_map_free(assessor->selection->arena, assessor->by_pair);
}

static struct ctx_access access_at(const struct ctx_tree *tree, uint32_t context) {
  const struct ctx_profile_context *c = &tree->profile->contexts[context];
  const char *note = tree->profile->strings[c->note];
  return (struct ctx_access){c->flags, ctx_tree_callee(tree, context),
                             *note == CTXSAN_RESTRICT_MARK ? note + 1 : NULL};
}

struct ctx_evidence ctx_assess(const struct ctx_assessor *assessor,
                               const struct ctx_profile_row *row, const uint64_t *values,
                               enum ctx_waste kind) {
  struct ctx_tree *tree = assessor->tree;
  const struct ctx_profile *p = tree->profile;
  const struct ctx_profile_context *later = &p->contexts[row->context];
  const struct ctx_profile_context *earlier = &p->contexts[row->earlier];
  uint32_t blamed = ctx_blamed_context(assessor->selection, row);
  struct ctx_usage usage = assessor->usage[blamed];
  const uint64_t *pair = pair_waste(assessor, row);
  double pair_share = ctx_share(pair ? *pair : 0,
                                ctx_add(usage.waste[CTX_WASTE_PLAIN], usage.waste[CTX_WASTE_WEAK]));
  /* A store to a whole struct has no bytes under the field that overwrites it. */
  if (row->object && object_usage(assessor, row)->base)
    usage = *object_usage(assessor, row);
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
      .loop = tree->around[blamed],
      .carrier = carrier_of(tree, row),
      .outer_share = ctx_share(usage.outer, usage.waste[CTX_WASTE_PLAIN]),
      .pair_share = pair_share,
      .kind = kind,
      .later = access_at(tree, row->context),
      .earlier = access_at(tree, row->earlier),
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
