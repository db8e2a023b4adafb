#include "common/report/evidence.h"

#include "common/profile/metric.h"
#include "common/report/advisors.h"
#include "common/report/sites.h"

#include <string.h>

/* Nanoseconds, for what a profile has no time of. */
#define INSTRUCTION_TIME 0.08
#define ACCESSED_BYTE_TIME 0.04
#define VECTOR_BYTE_TIME 0.025
#define BULK_BYTE_TIME 0.01
#define EVENT_TIME 0.25

struct ctx_advice_facts {
  struct ctx_sites *sites;
  struct ctx_reader {
    uint32_t context;
    uint64_t bytes;
  } *readers; /* For each object. */
};

uint32_t ctx_waste_metric(const struct ctx_selection *s, enum ctxsan_waste kind) {
  const char *name = s->advisor->words[kind].metric;
  uint32_t metric = name                         ? ctx_find_metric(s, name)
                    : kind == CTXSAN_WASTE_PLAIN ? s->rank
                                                 : CTX_NO_METRIC;
  bool usable = metric != CTX_NO_METRIC && s->analysis->metrics[metric].combine == CTXSAN_SUM &&
                !(s->analysis->metrics[metric].flags & CTX_METRIC_BASE);
  return usable ? metric : CTX_NO_METRIC;
}

bool ctx_has_findings(const struct ctx_selection *s) {
  return (s->has_pairs || s->advisor != &ctx_plain_advisor ||
          s->rank == ctx_find_metric(s, "wasted")) &&
         ctx_waste_metric(s, CTXSAN_WASTE_PLAIN) != CTX_NO_METRIC;
}

static void add_value(const struct ctx_selection *s, uint64_t *sum, uint32_t row, uint32_t metric) {
  uint64_t value = metric == CTX_NO_METRIC ? 0 : ctx_selected_value(s, row, metric);
  if (value)
    *sum = ctx_add(*sum, value);
}

static enum ctxsan_carrier carrier_of(const struct ctx_tree *tree,
                                      const struct ctx_profile_row *row) {
  if (!row->scope)
    return CTXSAN_CARRIER_UNKNOWN;
  if (row->flags & CTX_ROW_SAME_ITERATION)
    return CTXSAN_CARRIER_NONE;
  return row->scope == tree->around[row->context] ? CTXSAN_CARRIER_INNER : CTXSAN_CARRIER_OUTER;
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

static uint32_t *find_targets(const struct ctx_selection *s, const struct ctx_tree *tree) {
  const struct ctx_profile *p = s->profile;
  uint32_t *targets = CTX_NEW_DENSE(s->arena, uint32_t, p->context_count);
  for (uint32_t i = 1; i < p->context_count; i++) {
    const struct ctx_profile_context *c = &p->contexts[i];
    if (!(c->flags & CTXSAN_CONTEXT_INLINED) && !ctx_tree_in_library(tree, i) &&
        !(p->functions[c->function].flags & CTX_FUNCTION_UNINSTRUMENTED))
      targets[c->parent] = targets[p->contexts[c->parent].loop] = i;
  }
  targets[0] = 0;
  return targets;
}

static struct ctxsan_call_target target_at(const struct ctx_profile *p, uint32_t context) {
  return (struct ctxsan_call_target){context,
                                     context && !p->contexts[p->contexts[context].parent].note};
}

static uint64_t loop_key(const struct ctx_tree *tree, uint32_t context) {
  return ctx_pair(tree->around[context],
                  tree->profile->contexts[context].flags & CTXSAN_CONTEXT_INVARIANT);
}

static uint64_t all_waste(struct ctx_usage usage) {
  return ctx_add(usage.waste[CTXSAN_WASTE_PLAIN], usage.waste[CTXSAN_WASTE_WEAK]);
}

static void add_up_loops(const struct ctx_assessor *assessor) {
  const struct ctx_tree *tree = assessor->tree;
  for (uint32_t i = 1; i < tree->profile->context_count; i++) {
    if (!tree->around[i] || !all_waste(assessor->usage[i]))
      continue;
    uint64_t *sum = ctx_map_at(tree->arena, assessor->by_loop, loop_key(tree, i));
    *sum = ctx_add(*sum, all_waste(assessor->usage[i]));
  }
}

double ctx_run_nanoseconds(const struct ctx_tree *tree) {
  const struct ctx_profile *p = tree->profile;
  double unit = INSTRUCTION_TIME;
  for (uint32_t i = 0; i < p->analysis_count; i++)
    if (p->analyses[i].flags & CTX_ANALYSIS_TIME && p->analyses[i].row_count)
      unit = 1;
  return unit * (double)tree->time > 1 ? unit * (double)tree->time : 1;
}

static void add_row(const struct ctx_assessor *assessor, struct ctx_usage *usage, uint32_t row) {
  const struct ctx_selection *s = assessor->selection;
  add_value(s, &usage->base, row, s->base);
  for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++)
    add_value(s, &usage->waste[kind], row, assessor->metrics[kind]);
  if (carrier_of(assessor->tree, &s->analysis->rows[row]) == CTXSAN_CARRIER_OUTER)
    add_value(s, &usage->outer, row, assessor->metrics[CTXSAN_WASTE_PLAIN]);
}

void ctx_assessor_init(struct ctx_assessor *assessor, const struct ctx_selection *s,
                       struct ctx_tree *tree) {
  *assessor = (struct ctx_assessor){
      .selection = s,
      .tree = tree,
      .usage = CTX_NEW_DENSE(s->arena, struct ctx_usage, s->profile->context_count),
      .by_object = CTX_NEW(s->arena, struct ctx_map, 1),
      .by_pair = CTX_NEW(s->arena, struct ctx_map, 1),
      .by_loop = CTX_NEW(s->arena, struct ctx_map, 1),
      .targets = find_targets(s, tree),
      .run = ctx_run_nanoseconds(tree),
      .counts_bytes = s->base != CTX_NO_METRIC &&
                      !strcmp(s->profile->strings[s->analysis->metrics[s->base].unit], "bytes"),
      .facts = CTX_NEW(s->arena, struct ctx_advice_facts, 1)};
  for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++)
    assessor->metrics[kind] = ctx_waste_metric(s, kind);
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    const struct ctx_profile_row *key = &s->analysis->rows[row];
    ctx_prefetch_after(assessor, row);
    add_row(assessor, &assessor->usage[ctx_blamed_context(s, key)], row);
    if (key->object)
      add_row(assessor, object_usage(assessor, key), row);
    uint64_t *pair = pair_waste(assessor, key);
    for (enum ctxsan_waste kind = 0; pair && kind < CTXSAN_WASTE_KINDS; kind++)
      add_value(s, pair, row, assessor->metrics[kind]);
  }
  add_up_loops(assessor);
}

void ctx_assessor_free(struct ctx_assessor *assessor) {
  ctx_arena_release(assessor->selection->arena, assessor->usage,
                    assessor->selection->profile->context_count, sizeof *assessor->usage);
  assessor->usage = NULL;
  ctx_map_free(assessor->selection->arena, assessor->by_object);
  ctx_map_free(assessor->selection->arena, assessor->by_pair);
  ctx_map_free(assessor->selection->arena, assessor->by_loop);
  ctx_arena_release(assessor->selection->arena, assessor->targets,
                    assessor->selection->profile->context_count, sizeof *assessor->targets);
  struct ctx_advice_facts *facts = assessor->facts;
  if (!facts->sites)
    return;
  ctx_sites_free(facts->sites);
  *facts = (struct ctx_advice_facts){0};
}

static struct ctxsan_instruction access_at(const struct ctx_tree *tree, uint32_t context) {
  const struct ctx_profile_context *c = &tree->profile->contexts[context];
  const char *note = tree->profile->strings[c->note];
  /* A context has the flags of all its copies. The first of `a[i] = i`, unrolled, stores zero. */
  uint32_t untrue = c->flags & CTXSAN_CONTEXT_VARIABLE
                        ? CTXSAN_CONTEXT_CONSTANT | CTXSAN_CONTEXT_ZERO
                    : c->flags & CTXSAN_CONTEXT_NONZERO ? CTXSAN_CONTEXT_ZERO
                                                        : 0;
  return (struct ctxsan_instruction){c->flags & ~untrue, ctx_tree_callee(tree, context),
                                     *note == CTXSAN_RESTRICT_MARK ? note + 1 : NULL};
}

static double part_of(uint64_t part, uint64_t whole) {
  return part < whole ? ctx_share(part, whole) : 1;
}

/* An access can share its context with a call, as the load of a virtual function or a store in a
 * macro does, and then neither has the other's time. Where a context has no time, its counts stand
 * in for it. */
static double time_of(const struct ctx_assessor *assessor, uint32_t context, uint64_t waste) {
  const struct ctx_tree *tree = assessor->tree;
  const struct ctx_profile_context *c = &tree->profile->contexts[context];
  struct ctx_usage usage = assessor->usage[context];
  bool is_bulk = *ctx_tree_callee(tree, context), is_mixed = ctx_tree_is_mixed(tree, context);
  double own = (double)c->access_time / assessor->run, time = ctx_tree_time_share(tree, context);
  if (!assessor->selection->advisor->is_symptom)
    time -= is_mixed && time > own ? own : 0;
  else if (assessor->counts_bytes && (!is_bulk || is_mixed))
    time = own;
  if (time > 0)
    return time * part_of(waste, usage.base ? usage.base : all_waste(usage));
  if (!assessor->counts_bytes)
    return (double)waste * EVENT_TIME / assessor->run;
  return (double)waste / assessor->run *
         (is_bulk                            ? BULK_BYTE_TIME
          : c->flags & CTXSAN_CONTEXT_VECTOR ? VECTOR_BYTE_TIME
                                             : ACCESSED_BYTE_TIME);
}

struct ctxsan_evidence ctx_assess(const struct ctx_assessor *assessor,
                                  const struct ctx_profile_row *row, const uint64_t *values,
                                  enum ctxsan_waste kind) {
  struct ctx_tree *tree = assessor->tree;
  const struct ctx_profile *p = tree->profile;
  const struct ctx_profile_context *later = &p->contexts[row->context];
  const struct ctx_profile_context *earlier = &p->contexts[row->earlier];
  uint32_t blamed = ctx_blamed_context(assessor->selection, row);
  struct ctx_usage usage = assessor->usage[blamed];
  const uint64_t *pair = pair_waste(assessor, row);
  double pair_share = ctx_share(pair ? *pair : 0, all_waste(usage));
  uint64_t own = assessor->metrics[kind] == CTX_NO_METRIC ? 0 : values[assessor->metrics[kind]];
  /* A store to a whole struct has no bytes under the field that overwrites it. */
  if (row->object && object_usage(assessor, row)->base)
    usage = *object_usage(assessor, row);
  uint64_t waste = ctx_add(usage.waste[CTXSAN_WASTE_PLAIN], kind ? usage.waste[kind] : 0);
  return (struct ctxsan_evidence){
      .assessor = assessor,
      .values = values,
      .row = {row->context, row->earlier, row->object, row->scope},
      .waste = own,
      .time = time_of(assessor, blamed, own),
      .loop_time = ctx_tree_time_share(tree, tree->around[blamed]) *
                   part_of(own, ctx_map_get(assessor->by_loop, loop_key(tree, blamed))),
      .call = target_at(p, assessor->targets[row->context]),
      .loop_call = target_at(p, assessor->targets[tree->around[blamed]]),
      .blamed = blamed,
      .loop = tree->around[blamed],
      .carrier = carrier_of(tree, row),
      .outer_share = ctx_share(usage.outer, usage.waste[CTXSAN_WASTE_PLAIN]),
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

/* The profile does not pair a store with its loads, but with `objects` it has each load's data. */
static struct ctx_reader *find_readers(const struct ctx_selection *s) {
  struct ctx_reader *readers = CTX_NEW(s->arena, struct ctx_reader, s->profile->object_count);
  const struct ctx_profile_analysis *a = ctx_profile_analysis_named(s->profile, "redundant-load");
  for (uint32_t metric = 0; a && metric < a->metric_count; metric++) {
    for (uint32_t i = 0; a->metrics[metric].flags & CTX_METRIC_BASE && i < a->row_count; i++) {
      uint64_t bytes = a->values[(size_t)i * a->metric_count + metric];
      if (a->rows[i].object && bytes > readers[a->rows[i].object].bytes)
        readers[a->rows[i].object] = (struct ctx_reader){a->rows[i].context, bytes};
    }
  }
  return readers;
}

static const struct ctx_advice_facts *facts_of(const struct ctx_assessor *assessor) {
  const struct ctx_selection *s = assessor->selection;
  uint32_t exact[] = {assessor->metrics[CTXSAN_WASTE_PLAIN],
                      s->advisor->is_weak_exact ? assessor->metrics[CTXSAN_WASTE_WEAK]
                                                : CTX_NO_METRIC};
  if (!assessor->facts->sites)
    *assessor->facts =
        (struct ctx_advice_facts){ctx_sites_gather(s, assessor->tree, exact), find_readers(s)};
  return assessor->facts;
}

double ctx_score(const struct ctxsan_advisor *advisor, const struct ctxsan_evidence *e) {
  /* Waste that takes no time that was seen is still listed, by its amount. */
  static const double least = 1e-6;
  double gain = advisor->gain ? advisor->gain(e) : ctxsan_avoidable(e);
  return gain > 0 ? gain * e->assessor->run : least * (double)e->waste;
}

const char *ctx_advise(const struct ctxsan_advisor *advisor, struct ctxsan_evidence *e) {
  if (!advisor->advise || (advisor->needs_pair && !e->row.earlier))
    return NULL;
  const struct ctx_advice_facts *facts = facts_of(e->assessor);
  e->site = ctx_site_at(facts->sites, e->blamed);
  e->reader = facts->readers[e->row.object].context;
  return advisor->advise(e);
}

const char *ctx_advice(const struct ctx_assessor *assessor, const struct ctx_profile_row *row,
                       const uint64_t *values, enum ctxsan_waste kind) {
  struct ctxsan_evidence evidence = ctx_assess(assessor, row, values, kind);
  return ctx_advise(assessor->selection->advisor, &evidence);
}
