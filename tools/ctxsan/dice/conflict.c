/* conflict.c: data that would fit, but falls into too few of the cache's sets. */
#include "ctxsan/dice/inquiry.h"

enum { RANDOM_TRIES = 3, MOST_LINES = 16, WORD = 8 };

/* The distance at which addresses share a set of the first level. */
static uint64_t way_size(const struct ctx_inquiry *inquiry) {
  return inquiry->dicer->survey.trace.geometry.levels[0].sets * ctx_line_size(inquiry);
}

/* The large objects that the region uses, in the order in which it first does. */
static struct ctx_remedy list_blocks(const struct ctx_inquiry *inquiry) {
  const struct ctx_window *window = inquiry->dicer->window;
  struct ctx_remedy remedy = {.kind = CTX_REMEDY_SHIFT};
  bool is_listed[CTX_WINDOW_BLOCKS] = {0};
  CTX_EACH_IN(e, window) {
    if (is_listed[e->block] || !window->blocks[e->block].bounds.size ||
        ctx_region_at(window, e) != inquiry->region || remedy.block_count == CTX_MOST_SHIFTED)
      continue;
    is_listed[e->block] = true;
    remedy.blocks[remedy.block_count++].block = e->block;
  }
  return remedy;
}

static void try_shift(const struct ctx_inquiry *inquiry, struct ctx_attempt *best,
                      struct ctx_remedy remedy, uint64_t step) {
  remedy.amount = step;
  for (uint32_t i = 0; i < remedy.block_count; i++)
    remedy.blocks[i].bytes = (uint32_t)((i + 1) * step);
  if (remedy.block_count > 1)
    ctx_improve(inquiry, best, remedy);
}

static void try_padding(const struct ctx_inquiry *inquiry, struct ctx_attempt *best,
                        uint64_t stride, uint64_t amount) {
  if (stride > ctx_line_size(inquiry))
    ctx_improve(inquiry, best,
                (struct ctx_remedy){.kind = CTX_REMEDY_PAD, .stride = stride, .amount = amount});
}

/* Gives the slow run the fast run's row length, and the places of its objects among the sets. */
static void splice_layout(const struct ctx_inquiry *inquiry, struct ctx_attempt *best,
                          struct ctx_remedy shift, uint64_t stride) {
  const struct ctx_inquiry *fast = inquiry->fast;
  uint64_t wider = inquiry->stride == stride ? fast->stride : fast->object_stride;
  if (wider > stride && wider < 2 * stride)
    try_padding(inquiry, best, stride, wider - stride);
  struct ctx_remedy theirs = list_blocks(fast);
  if (shift.block_count < 2 || shift.block_count != theirs.block_count)
    return;
  for (uint32_t i = 0; i < shift.block_count; i++) {
    uint64_t from = inquiry->dicer->window->blocks[shift.blocks[i].block].bounds.begin;
    uint64_t to = fast->dicer->window->blocks[theirs.blocks[i].block].bounds.begin;
    uint64_t way = way_size(inquiry);
    shift.blocks[i].bytes = (uint32_t)((way + to % way - from % way) % way);
  }
  ctx_improve(inquiry, best, shift);
}

static const char *describe(const struct ctx_inquiry *inquiry, const struct ctx_remedy *remedy) {
  struct ctx_arena *arena = inquiry->dicer->arena;
  const char *object = ctx_inquiry_object(inquiry);
  if (remedy->kind == CTX_REMEDY_SHIFT && !remedy->amount)
    return ctx_arena_format(arena,
                            "Place the %u arrays that the loop uses, such as %s, as the fast run "
                            "does: each at its own offset from a multiple of %lu bytes.",
                            remedy->block_count, object, way_size(inquiry));
  if (remedy->kind == CTX_REMEDY_SHIFT)
    return ctx_arena_format(arena,
                            "Stagger the %u arrays that the loop uses, such as %s: start each %lu "
                            "bytes further into its memory than the one before.",
                            remedy->block_count, object, remedy->amount);
  if (remedy->is_small)
    return ctx_arena_format(arena, "Space the pieces of %s %lu bytes apart, instead of %lu.",
                            object, remedy->stride + remedy->amount, remedy->stride);
  return ctx_arena_format(arena, "Pad each row of %s by %lu bytes, from %lu to %lu.", object,
                          remedy->amount, remedy->stride, remedy->stride + remedy->amount);
}

double ctx_test_conflict(struct ctx_inquiry *inquiry) {
  const struct ctx_stalls *stalls = &inquiry->work->stalls;
  double share = ctx_share(stalls->conflict, stalls->all);
  if (!stalls->conflict || 4 * stalls->conflict < stalls->all - stalls->cold)
    return 0;
  uint64_t line = ctx_line_size(inquiry);
  uint64_t stride = inquiry->stride > line   ? inquiry->stride
                    : inquiry->object_stride ? inquiry->object_stride
                                             : way_size(inquiry);
  struct ctx_remedy shift = list_blocks(inquiry);
  struct ctx_attempt best = {.trial = inquiry->baseline};
  const double enough = 0.9 * share;
  if (inquiry->fast)
    splice_layout(inquiry, &best, shift, stride);
  if (best.saved < enough)
    try_shift(inquiry, &best, shift, line);
  if (best.saved < enough)
    try_padding(inquiry, &best, stride, line);
  if (best.saved < enough && stride != way_size(inquiry))
    try_padding(inquiry, &best, way_size(inquiry), line);
  for (unsigned i = 0; i < RANDOM_TRIES && best.saved < enough; i++) {
    try_shift(inquiry, &best, shift, line * (2 + ctx_dicer_random(inquiry->dicer, MOST_LINES)));
    try_padding(inquiry, &best, stride,
                WORD * (1 + ctx_dicer_random(inquiry->dicer, MOST_LINES * line / WORD)));
  }
  if (!best.remedy.kind)
    return 0;
  struct ctx_hypothesis *hypothesis = ctx_judge(inquiry, CTX_CAUSE_CONFLICT, &best);
  hypothesis->change = describe(inquiry, &best.remedy);
  /* What remains after most misses have gone is a different matter, and would hide this one. */
  double explained = ctx_explained(hypothesis, &best);
  return explained > 0 && 2 * best.trial.misses < inquiry->baseline.misses ? 1 : explained;
}
