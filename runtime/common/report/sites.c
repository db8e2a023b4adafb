#include "common/report/sites.h"

enum {
  MOST_CALLERS = 6,  /* How far up a path callers are told apart. */
  FEW = 64,          /* Of the base metric: too little for a share to mean much. */
  LONGEST_WALK = 64, /* Over inlined frames and nested loops. */
};

struct counts {
  uint64_t all, wasted;
};

struct totals {
  uint64_t all, needed;
  uint32_t flags, least_wasteful, near_killer;
  bool has_needing_context, has_wasteful_context;
};

struct ctx_sites {
  const struct ctx_selection *selection;
  const struct ctx_tree *tree;
  bool is_exact;
  struct counts *counts; /* For each context. */
  struct ctx_map totals; /* By place: a pointer to them. */
  struct ctx_map needs;  /* By a place and its nearest callers: the context that needs it most. */
};

static const struct ctx_profile_context *context_at(const struct ctx_sites *s, uint32_t context) {
  return &s->tree->profile->contexts[context];
}

/* An access in the standard library can only be changed where the user's code leads to it. */
static uint64_t place_of(const struct ctx_sites *s, uint32_t context) {
  return ctx_place(context_at(s, s->tree->sites[context]), true);
}

static struct totals *totals_of(struct ctx_sites *s, uint32_t context) {
  uint64_t *entry = ctx_map_at(s->selection->arena, &s->totals, place_of(s, context));
  if (!*entry)
    *entry = (uintptr_t)CTX_NEW(s->selection->arena, struct totals, 1);
  return (struct totals *)*entry;
}

static uint64_t needed(struct counts c) { return c.all > c.wasted ? c.all - c.wasted : 0; }

/* More waste than accesses, as a race can give, proves nothing. */
static bool is_all_wasted(struct counts c) { return c.all == c.wasted; }

static double wasted_share(struct counts c) { return 1 - ctx_share(needed(c), c.all); }

/* Equal for contexts in one compiled function on one path. */
static uint64_t compiled_frame(const struct ctx_sites *s, uint32_t context) {
  const struct ctx_profile_context *c = context_at(s, context);
  for (int step = 0; step < LONGEST_WALK && c->flags & CTXSAN_CONTEXT_INLINED; step++)
    c = context_at(s, c->parent);
  return ctx_pair(c->parent, c->function);
}

/* Whether the optimiser could hand a stored value to the code at `later` in a register. Of a
 * bulk store it can follow only single values. */
static bool can_forward(const struct ctx_sites *s, uint32_t store, uint32_t later) {
  uint32_t own = context_at(s, store)->loop, loop = context_at(s, later)->loop;
  if (*ctx_tree_callee(s->tree, store) && loop != own &&
      !(context_at(s, later)->flags & CTXSAN_CONTEXT_UPDATE))
    return false;
  for (int step = 0; step < LONGEST_WALK && loop && loop != own; step++)
    loop = context_at(s, loop)->loop;
  return loop == own && compiled_frame(s, store) == compiled_frame(s, later);
}

static void add_value(const struct ctx_sites *s, uint64_t *sum, uint32_t row, uint32_t metric) {
  const struct ctx_profile_analysis *a = s->selection->analysis;
  if (metric != CTX_NO_METRIC)
    *sum = ctx_add(*sum, a->values[(size_t)row * a->metric_count + metric]);
}

static void add_row(struct ctx_sites *s, uint32_t index, const uint32_t metrics[2]) {
  const struct ctx_profile_row *row = &s->selection->analysis->rows[index];
  uint32_t blamed = ctx_blamed_context(s->selection, row);
  add_value(s, &s->counts[blamed].all, index, s->selection->base);
  add_value(s, &s->counts[blamed].wasted, index, metrics[0]);
  add_value(s, &s->counts[blamed].wasted, index, metrics[1]);
  if (blamed != row->context && !*ctx_tree_callee(s->tree, row->context) &&
      can_forward(s, blamed, row->context))
    totals_of(s, blamed)->near_killer = row->context;
}

static void add_context(struct ctx_sites *s, uint32_t context) {
  struct counts counts = s->counts[context];
  struct totals *totals = totals_of(s, context);
  totals->all = ctx_add(totals->all, counts.all);
  totals->needed = ctx_add(totals->needed, needed(counts));
  totals->flags |= context_at(s, context)->flags;
  totals->has_wasteful_context |= is_all_wasted(counts);
  totals->has_needing_context |= !is_all_wasted(counts);
  if (counts.all > FEW && (!totals->least_wasteful ||
                           wasted_share(counts) < wasted_share(s->counts[totals->least_wasteful])))
    totals->least_wasteful = context;
}

/* The user's call above a context's site, or above another such call. */
static uint32_t caller_of(const struct ctx_sites *s, uint32_t context) {
  return s->tree->sites[context_at(s, s->tree->sites[context])->parent];
}

static void add_need(struct ctx_sites *s, uint32_t context) {
  uint64_t path = 0;
  uint32_t frame = context;
  for (int depth = 0; depth <= MOST_CALLERS && frame; depth++, frame = caller_of(s, frame)) {
    path = ctx_hash(path, place_of(s, frame));
    uint64_t *most = ctx_map_at(s->selection->arena, &s->needs, path);
    if (!*most || needed(s->counts[context]) > needed(s->counts[*most]))
      *most = context;
  }
}

struct ctx_sites *ctx_sites_gather(const struct ctx_selection *selection,
                                   const struct ctx_tree *tree, const uint32_t metrics[2]) {
  const struct ctx_profile *p = selection->profile;
  struct ctx_sites *s = CTX_NEW(selection->arena, struct ctx_sites, 1);
  *s = (struct ctx_sites){
      .selection = selection,
      .tree = tree,
      .is_exact = p->sample <= 1 && !p->loss_count && !*ctx_profile_property(p, CTX_PARTIAL_RUN),
      .counts = CTX_NEW_DENSE(selection->arena, struct counts, p->context_count)};
  for (uint32_t row = 0; row < selection->analysis->row_count; row++)
    add_row(s, row, metrics);
  for (uint32_t context = 0; context < p->context_count; context++)
    if (s->counts[context].all || s->counts[context].wasted)
      add_context(s, context);
  for (uint32_t context = 1; context < p->context_count; context++)
    if (!is_all_wasted(s->counts[context]) && totals_of(s, context)->has_wasteful_context)
      add_need(s, context);
  return s;
}

void ctx_sites_free(struct ctx_sites *s) {
  struct ctx_arena *arena = s->selection->arena;
  ctx_arena_release(arena, s->counts, s->tree->profile->context_count, sizeof *s->counts);
  ctx_map_free(arena, &s->totals);
  ctx_map_free(arena, &s->needs);
}

/* Climbs from a context that is all waste to the first call that no needing context shares. */
static void compare_callers(const struct ctx_sites *s, uint32_t context,
                            struct ctxsan_site_totals *site) {
  uint64_t path = 0;
  uint32_t frame = context, needing = 0;
  for (int depth = 0; depth <= MOST_CALLERS && frame; depth++, frame = caller_of(s, frame)) {
    path = ctx_hash(path, place_of(s, frame));
    uint32_t sharing = (uint32_t)ctx_map_get(&s->needs, path);
    if (sharing) {
      needing = sharing;
      continue;
    }
    while (depth--)
      needing = caller_of(s, needing);
    site->needing_call = needing;
    site->wasteful_call = needing ? frame : 0;
    return;
  }
}

struct ctxsan_site_totals ctx_site_at(const struct ctx_sites *s, uint32_t context) {
  const struct totals *totals = (struct totals *)ctx_map_get(&s->totals, place_of(s, context));
  if (!totals)
    return (struct ctxsan_site_totals){.is_exact = s->is_exact, .needed_share = 1};
  struct ctxsan_site_totals site = {
      .is_exact = s->is_exact,
      .is_all_wasted = s->is_exact && totals->all && !totals->has_needing_context,
      .needed_share = ctx_share(totals->needed, totals->all),
      .least_wasteful = totals->least_wasteful,
      .least_share = totals->least_wasteful ? wasted_share(s->counts[totals->least_wasteful]) : 1,
      .flags = totals->flags,
      .near_killer = totals->near_killer};
  if (s->is_exact && totals->has_needing_context && is_all_wasted(s->counts[context]))
    compare_callers(s, context, &site);
  return site;
}
