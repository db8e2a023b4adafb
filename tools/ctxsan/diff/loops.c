/* loops.c: loops that have stopped vectorising, or started. */
#include "ctxsan/diff/diff.h"

#include "common/report/phrases.h"
#include "common/support/sort.h"

/* One function's loop, from any caller. */
static uint64_t place_of(const struct ctx_profile_context *loop) {
  return ctx_hash(ctx_place(loop, true), loop->function);
}

static bool is_vectorized(const struct ctx_profile *p, uint32_t loop) {
  return p->contexts[loop].flags & CTXSAN_CONTEXT_VECTORIZED;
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

/* A loop has changed if it has on some path that both took. If it has no such path, it has changed
 * if it ran vectorised anywhere in one and nowhere in the other. */
struct ctx_loop_changes ctx_find_loop_changes(struct ctx_diff *diff) {
  enum { RAN = 1, RAN_VECTORIZED = 2, ON_SAME_PATH = 4, LISTED = 8 };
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
    uint64_t state = RAN | (is_vectorized(before, i) ? RAN_VECTORIZED : 0);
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
    *CTX_PUSH(diff->arena, changes.list, changes.count) =
        (struct ctx_loop_change){i, now, ctx_tree_loop_share(&diff->views[CTX_AFTER].tree, i)};
  }
  ctx_sort(changes.list, changes.count, sizeof *changes.list, worst_first, NULL);
  return changes;
}
