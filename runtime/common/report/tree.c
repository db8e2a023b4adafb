#include "common/report/tree.h"

#include "common/profile/metric.h"
#include "common/report/names.h"

#include <string.h>

/* Bounds each walk over inlined frames and nested loops, which keeps deep trees linear. */
enum { LONGEST_WALK = 64 };

enum { SMALL_LOOP_SITES = 128 };

/* Iterations are not counted. A search is long if it runs this many times the instructions of the
 * straight code around it, which a hash table's usual probe or two do not. */
enum { LONG_SEARCH = 4 };

uint64_t ctx_place(const struct ctx_profile_context *context, bool with_column) {
  uint32_t function = context->file && context->line ? 0 : context->function;
  return ctx_hash(ctx_hash(0, ctx_pair(context->file, context->line)),
                  ctx_pair(function, with_column ? context->column : 0));
}

/* The next loop outward, in the same function or a caller. It has a smaller index, or is 0. */
static uint32_t outer_loop(const struct ctx_tree *tree, uint32_t loop) {
  return tree->around[loop] < loop ? tree->around[loop] : 0;
}

static bool inside_itself(const struct ctx_tree *tree, uint32_t loop) {
  const struct ctx_profile_context *contexts = tree->profile->contexts;
  uint64_t place = ctx_place(&contexts[loop], true);
  for (int step = 0; step < LONGEST_WALK && (loop = outer_loop(tree, loop)); step++)
    if (ctx_place(&contexts[loop], true) == place)
      return true;
  return false;
}

static void measure_contexts(struct ctx_tree *tree) {
  const struct ctx_profile *p = tree->profile;
  const struct ctx_profile_analysis *a = p->analyses, *end = a + p->analysis_count;
  while (a < end && !(a->flags & CTX_ANALYSIS_TIME && a->row_count))
    a++;
  for (size_t row = 0; a < end && row < a->row_count; row++) {
    uint64_t *own = &tree->own_time[a->rows[row].context];
    *own = ctx_add(*own, a->values[row * a->metric_count]);
  }
  for (uint32_t i = p->context_count; --i;) {
    if (a == end)
      tree->own_time[i] = p->contexts[i].instructions;
    uint64_t *above = &tree->inner_time[p->contexts[i].parent];
    *above = ctx_add(*above, ctx_add(tree->own_time[i], tree->inner_time[i]));
  }
  tree->time = tree->inner_time[0];
  tree->inner_time[0] = 0;
}

static void measure_loops(struct ctx_tree *tree) {
  const struct ctx_profile *p = tree->profile;
  uint64_t *inside = tree->inner_time; /* A loop is no context's parent. */
  for (uint32_t i = 1; i < p->context_count; i++) {
    uint32_t loop = p->contexts[i].flags & CTXSAN_CONTEXT_LOOP ? i : tree->around[i];
    inside[loop] = ctx_add(inside[loop], tree->own_time[i]);
  }
  for (uint32_t loop = p->context_count; --loop;) {
    if (!(p->contexts[loop].flags & CTXSAN_CONTEXT_LOOP))
      continue;
    uint64_t time = inside[loop];
    uint64_t *sum = &inside[outer_loop(tree, loop)];
    *sum = ctx_add(*sum, time);
    if (!inside_itself(tree, loop)) {
      sum = ctx_map_at(tree->arena, &tree->loop_time, ctx_place(&p->contexts[loop], true));
      *sum = ctx_add(*sum, time);
    }
  }
  inside[0] = 0;
}

/* A line that only has time is no site, and a callee that never called back is no frame. */
static void count_members(struct ctx_tree *tree) {
  const struct ctx_profile *p = tree->profile;
  for (uint32_t i = p->context_count; --i;) {
    const struct ctx_profile_context *c = &p->contexts[i];
    if (tree->members[i] || !(p->functions[c->function].flags & CTX_FUNCTION_UNINSTRUMENTED))
      tree->members[c->parent] += tree->members[c->parent] < UINT8_MAX;
    if (c->column || c->flags & ~CTXSAN_CONTEXT_INLINED)
      tree->members[c->loop] += tree->members[c->loop] < UINT8_MAX;
  }
}

/* Names the straight code that a context is in: by its loop, or by the call of its function. */
static uint32_t level_of(const struct ctx_profile *p, uint32_t context) {
  const struct ctx_profile_context *c = &p->contexts[context];
  for (int step = 0; step < LONGEST_WALK && !c->loop && c->flags & CTXSAN_CONTEXT_INLINED; step++)
    c = &p->contexts[c->parent];
  return c->loop ? c->loop : c->parent;
}

static void measure_searches(struct ctx_tree *tree) {
  const struct ctx_profile *p = tree->profile;
  uint64_t *straight = CTX_NEW_DENSE(tree->arena, uint64_t, p->context_count); /* By level. */
  for (uint32_t i = 1; i < p->context_count; i++) {
    if (!p->contexts[i].instructions)
      continue;
    uint64_t *sum = &straight[p->contexts[i].flags & CTXSAN_CONTEXT_LOOP ? i : level_of(p, i)];
    *sum = ctx_add(*sum, p->contexts[i].instructions);
  }
  for (uint32_t i = 1; i < p->context_count; i++)
    if (p->contexts[i].flags & CTXSAN_CONTEXT_SEARCH)
      tree->is_long_search[i] = straight[i] / LONG_SEARCH > straight[level_of(p, i)];
  ctx_arena_release(tree->arena, straight, p->context_count, sizeof *straight);
}

void ctx_tree_init(struct ctx_tree *tree, struct ctx_arena *arena,
                   const struct ctx_profile *profile) {
  *tree = (struct ctx_tree){.arena = arena,
                            .profile = profile,
                            .library = CTX_NEW(arena, bool, profile->function_count),
                            .sites = CTX_NEW_DENSE(arena, uint32_t, profile->context_count),
                            .around = CTX_NEW_DENSE(arena, uint32_t, profile->context_count),
                            .members = CTX_NEW_DENSE(arena, uint8_t, profile->context_count),
                            .own_time = CTX_NEW_DENSE(arena, uint64_t, profile->context_count),
                            .inner_time = CTX_NEW_DENSE(arena, uint64_t, profile->context_count),
                            .is_long_search = CTX_NEW(arena, bool, profile->context_count)};
  for (uint32_t i = 1; i < profile->function_count; i++) {
    const struct ctx_profile_function *f = &profile->functions[i];
    tree->library[i] = f->file ? ctx_is_library_file(profile->strings[f->file])
                               : ctx_is_library_name(profile->strings[f->name]);
  }
  for (uint32_t i = 1; i < profile->context_count; i++) {
    const struct ctx_profile_context *c = &profile->contexts[i];
    uint32_t above = tree->sites[c->parent];
    bool folds = ctx_tree_in_library(tree, i) && above && !ctx_tree_in_library(tree, above);
    tree->sites[i] = folds ? above : i;
    tree->around[i] = c->loop ? c->loop : tree->around[c->parent];
  }
  tree->origins = ctx_origins_of(arena, profile, tree->sites);
  count_members(tree);
  measure_contexts(tree);
  measure_loops(tree);
  measure_searches(tree);
}

/* In a macro, an access and a call to an instrumented function can share one context. */
const char *ctx_tree_callee(const struct ctx_tree *tree, uint32_t context) {
  const char *note = tree->profile->strings[tree->profile->contexts[context].note];
  return tree->members[context] || *note == CTXSAN_RESTRICT_MARK ? "" : note;
}

bool ctx_tree_is_mixed(const struct ctx_tree *tree, uint32_t context) {
  const char *callee = ctx_tree_callee(tree, context);
  return tree->profile->contexts[context].access_time && *callee && strcmp(callee, "memset") != 0 &&
         strcmp(callee, "memcpy") != 0;
}

bool ctx_tree_is_small_loop(const struct ctx_tree *tree, uint32_t loop) {
  return loop && tree->members[loop] <= SMALL_LOOP_SITES;
}

uint32_t ctx_tree_common(const struct ctx_tree *tree, uint32_t a, uint32_t b) {
  while (a != b) {
    uint32_t *deeper = a > b ? &a : &b;
    *deeper = tree->profile->contexts[*deeper].parent;
  }
  return a;
}

uint32_t ctx_tree_user_loop(const struct ctx_tree *tree, uint32_t context, bool through_calls) {
  const struct ctx_profile_context *contexts = tree->profile->contexts;
  uint32_t loop = tree->around[context];
  for (int step = 0; loop && tree->sites[loop] != loop; step++)
    loop = step < LONGEST_WALK ? outer_loop(tree, loop) : 0;
  if (!loop || through_calls)
    return loop;
  /* The loop's frame hangs from the same call as a frame that the site was inlined into. */
  uint32_t frame = tree->sites[context];
  for (int step = 0; step < LONGEST_WALK; step++, frame = contexts[frame].parent) {
    if (contexts[frame].parent == contexts[loop].parent)
      return loop;
    if (!(contexts[frame].flags & CTXSAN_CONTEXT_INLINED))
      break;
  }
  return 0;
}

double ctx_tree_time_share(const struct ctx_tree *tree, uint32_t context) {
  uint64_t time = ctx_add(tree->profile->contexts[context].access_time, tree->inner_time[context]);
  return time < tree->time ? ctx_share(time, tree->time) : time > 0;
}

double ctx_tree_loop_share(struct ctx_tree *tree, uint32_t loop) {
  uint64_t place = ctx_place(&tree->profile->contexts[loop], true);
  double share = ctx_share(ctx_map_get(&tree->loop_time, place), tree->time);
  return share < 1 ? share : 1;
}
