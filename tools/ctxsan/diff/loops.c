/* loops.c: loops that have stopped vectorising, or started. */
#include "ctxsan/diff/diff.h"

#include "common/report/phrases.h"
#include "common/support/sort.h"

enum { RAN = 1, RAN_VECTORIZED = 2, ON_SAME_PATH = 4, LISTED = 8 };

/* One function's loop, from any caller. */
static uint64_t place_of(const struct ctx_profile_context *loop) {
  return ctx_hash(ctx_place(loop, true), loop->function);
}

static bool is_vectorized(const struct ctx_profile *p, uint32_t loop) {
  return p->contexts[loop].flags & CTXSAN_CONTEXT_VECTORIZED;
}

static uint64_t state_of(const struct ctx_profile *p, uint32_t loop) {
  return RAN | (is_vectorized(p, loop) ? RAN_VECTORIZED : 0);
}

static void add_change(struct ctx_loop_changes *changes, struct ctx_diff *diff, uint32_t loop,
                       bool now) {
  *CTX_PUSH(diff->arena, changes->list, changes->count) =
      (struct ctx_loop_change){loop, now, ctx_tree_loop_share(&diff->views[CTX_AFTER].tree, loop)};
}

static bool is_known_loop(const struct ctx_profile *p, uint32_t context) {
  return p->contexts[context].flags & CTXSAN_CONTEXT_LOOP && ctx_is_vectorizing_known(p, context);
}

static int worst_first(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct ctx_loop_change *x = a, *y = b;
  int order = CTX_ORDER(x->is_vectorized, y->is_vectorized);
  if (!order)
    order = CTX_ORDER(y->share, x->share);
  return order ? order : CTX_ORDER(x->loop, y->loop);
}

/* The innermost loops that one side alone has in a function, by whether they are vectorised. */
struct rewrite {
  uint32_t counts[CTX_SIDES][2];
  uint32_t hottest[2]; /* Of AFTER's. */
};

struct rewrites {
  struct ctx_diff *diff;
  bool *was_there;          /* For each function of AFTER: whether BEFORE has it too. */
  struct rewrite *by_owner; /* For each function of AFTER. */
  struct ctx_map places[CTX_SIDES];
};

/* A loop's place in AFTER's terms. One that AFTER lacks keeps a place of its own. */
static uint64_t place_now(const struct ctx_alignment *al, enum ctx_side side, uint32_t loop) {
  const struct ctx_profile_context *own = &al->profiles[side]->contexts[loop];
  if (side == CTX_AFTER)
    return place_of(own);
  struct ctx_profile_context now = ctx_aligned_frame(al, loop);
  return now.line == CTX_UNALIGNED || now.function == CTX_UNALIGNED ? ~place_of(own)
                                                                    : place_of(&now);
}

/* The user's innermost function around a loop that both sides have, as one of AFTER's; or 0. */
static uint32_t owner_of(const struct rewrites *r, enum ctx_side side, uint32_t loop) {
  const struct ctx_tree *tree = &r->diff->views[side].tree;
  const struct ctx_profile_context *contexts = tree->profile->contexts;
  for (uint32_t at = tree->sites[loop]; at; at = tree->sites[contexts[at].parent]) {
    uint32_t function = contexts[at].function;
    function = side == CTX_BEFORE ? r->diff->alignment.functions[function] : function;
    if (function != CTX_UNALIGNED && r->was_there[function])
      return function;
  }
  return 0;
}

static void count_unpaired(struct rewrites *r, enum ctx_side side) {
  struct ctx_tree *tree = &r->diff->views[side].tree;
  const struct ctx_profile *p = tree->profile;
  bool *is_outer = CTX_NEW(tree->arena, bool, p->context_count);
  for (uint32_t i = 1; i < p->context_count; i++)
    is_outer[p->contexts[i].loop] |= (p->contexts[i].flags & CTXSAN_CONTEXT_LOOP) != 0;
  struct ctx_map counted = {0};
  for (uint32_t i = 1; i < p->context_count; i++) {
    if (!is_known_loop(p, i) || is_outer[i])
      continue;
    uint64_t place = place_now(&r->diff->alignment, side, i);
    uint32_t owner = ctx_map_get(&r->places[!side], place) ? 0 : owner_of(r, side, i);
    if (!owner || (*ctx_map_at(tree->arena, &counted, ctx_hash(place, owner)))++)
      continue;
    bool is_vector = ctx_map_get(&r->places[side], place) & RAN_VECTORIZED;
    r->by_owner[owner].counts[side][is_vector]++;
    uint32_t *hottest = &r->by_owner[owner].hottest[is_vector];
    if (side == CTX_AFTER &&
        (!*hottest || ctx_tree_loop_share(tree, i) > ctx_tree_loop_share(tree, *hottest)))
      *hottest = i;
  }
}

/* A loop that was rewritten has another place. It has changed if its function has lost loops of one
 * kind, and gained loops of the other. */
static void add_rewritten(struct ctx_loop_changes *changes, struct ctx_diff *diff) {
  const struct ctx_alignment *al = &diff->alignment;
  uint32_t functions = al->profiles[CTX_AFTER]->function_count;
  struct rewrites r = {.diff = diff,
                       .was_there = CTX_NEW(diff->arena, bool, functions),
                       .by_owner = CTX_NEW(diff->arena, struct rewrite, functions)};
  for (uint32_t i = 1; i < al->profiles[CTX_BEFORE]->function_count; i++)
    if (al->functions[i] != CTX_UNALIGNED)
      r.was_there[al->functions[i]] = true;
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    for (uint32_t i = 1; i < al->profiles[side]->context_count; i++)
      if (al->profiles[side]->contexts[i].flags & CTXSAN_CONTEXT_LOOP)
        *ctx_map_at(diff->arena, &r.places[side], place_now(al, side, i)) |=
            state_of(al->profiles[side], i);
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    count_unpaired(&r, side);
  for (const struct rewrite *w = r.by_owner; w < r.by_owner + functions; w++)
    for (int now = 0; now < 2; now++)
      if (w->counts[CTX_AFTER][now] > w->counts[CTX_BEFORE][now] &&
          w->counts[CTX_AFTER][!now] < w->counts[CTX_BEFORE][!now])
        add_change(changes, diff, w->hottest[now], now);
}

/* A loop has changed if it has on some path that both took. If it has no such path, it has changed
 * if it ran vectorised anywhere in one and nowhere in the other. */
struct ctx_loop_changes ctx_find_loop_changes(struct ctx_diff *diff) {
  struct ctx_loop_changes changes = {0};
  if (diff->two_inputs) /* A short loop skips its vector copy. */
    return changes;
  const struct ctx_alignment *al = &diff->alignment;
  const struct ctx_profile *before = al->profiles[CTX_BEFORE], *after = al->profiles[CTX_AFTER];
  struct ctx_map places = {0}, paths = {0}, now_vectorized = {0};
  for (uint32_t i = 1; i < before->context_count; i++) {
    if (!is_known_loop(before, i))
      continue;
    struct ctx_profile_context frame = ctx_aligned_frame(al, i);
    uint64_t state = state_of(before, i);
    *ctx_map_at(diff->arena, &paths, al->contexts[i]) = state;
    *ctx_map_at(diff->arena, &places, place_of(&frame)) |=
        state | (al->contexts[i] == CTX_UNALIGNED ? 0 : ON_SAME_PATH);
  }
  for (uint32_t i = 1; i < after->context_count; i++)
    if (is_known_loop(after, i) && is_vectorized(after, i))
      *ctx_map_at(diff->arena, &now_vectorized, place_of(&after->contexts[i])) = true;
  for (uint32_t i = 1; i < after->context_count; i++) {
    if (!is_known_loop(after, i))
      continue;
    uint64_t place = place_of(&after->contexts[i]),
             *anywhere = ctx_map_at(diff->arena, &places, place);
    uint64_t was = *anywhere & ON_SAME_PATH ? ctx_map_get(&paths, i) : *anywhere;
    bool now =
        *anywhere & ON_SAME_PATH ? is_vectorized(after, i) : ctx_map_get(&now_vectorized, place);
    if (!(was & RAN) || *anywhere & LISTED || now == ((was & RAN_VECTORIZED) != 0))
      continue;
    *anywhere |= LISTED;
    add_change(&changes, diff, i, now);
  }
  add_rewritten(&changes, diff);
  ctx_sort(changes.list, changes.count, sizeof *changes.list, worst_first, NULL);
  return changes;
}
