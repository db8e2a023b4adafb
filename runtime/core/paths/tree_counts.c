#include "core/paths/tree_counts.h"

#include "core/base/options.h"
#include "core/contexts/retired.h"
#include "core/contexts/samples.h"
#include "core/contexts/timer.h"
#include "platform/clock.h"

enum { GRADE_SHIFT = 20, GRADES = 1 << (31 - GRADE_SHIFT) };

struct weight {
  float picoseconds; /* With its callees'. */
  uint32_t contexts; /* About as many as it makes. */
};

struct collector {
  struct ctx_paths *paths;
  struct weight *weights; /* By frame. */
  uint32_t merged_parent; /* As paths->parents holds it. */
  struct ctx_map sums;    /* Of merged frames' counters, by thread and function. */
  struct ctx_tree_counts counts;
};

static void each_frame(struct collector *c,
                       void (*visit)(struct collector *, struct ctx_frame_counts)) {
  for (const struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    for (struct ctx_frame *frame = CTX_LOAD(thread->frames); frame; frame = frame->next)
      if (ctx_frame_has_run(frame))
        visit(c, (struct ctx_frame_counts){frame, ctx_frame_counters(frame), thread->number});
  for (const struct ctx_retired *retired = ctx_retired; retired; retired = retired->next)
    if (retired->frame)
      visit(c, (struct ctx_frame_counts){retired->frame, retired->words, retired->number});
}

/* 0 for a frame that has no handles, or that another thread has just made. */
static uint32_t number_of(const struct collector *c, const struct ctx_frame *frame) {
  return frame && frame->shared.base < c->paths->handle_limit ? frame->shared.base / CTX_HANDLE_UNIT
                                                              : 0;
}

static void weigh(struct collector *c, struct ctx_frame_counts each) {
  const struct ctxsan_function *function = each.frame->function;
  const struct ctxsan_work *work = ctx_work_of(function);
  uint64_t picoseconds = 0, lines = 0, accesses = 0;
  for (uint32_t i = 0; i < function->work_count; i++) {
    picoseconds += each.counters[work[i].counter] * work[i].picoseconds;
    lines += each.counters[work[i].counter] != 0;
  }
  for (uint32_t i = function->slot_count; i < function->site_count; i++)
    accesses += each.counters[ctx_sites_of(function)[i].counter] != 0;
  struct weight *weight = &c->weights[number_of(c, each.frame)];
  weight->picoseconds += (float)picoseconds * (float)ctx_options.sample;
  /* Its call, its entry, its accesses, and the lines that take long enough to have a time. */
  uint64_t contexts = 2 + accesses + ctx_min(lines, picoseconds / CTX_PER_NANOSECOND);
  weight->contexts = ctx_max(weight->contexts, contexts); /* Threads that had it share them. */
}

/* A positive float's bits are in the order of its value. */
static uint32_t grade_of(struct weight weight) {
  return __builtin_bit_cast(uint32_t, weight.picoseconds) >> GRADE_SHIFT;
}

/* A frame comes after its parent, and is no hotter, so what is kept is a tree. */
static void merge_coldest(struct collector *c) {
  struct ctx_arena *arena = c->paths->builder->arena;
  uint32_t limit = c->paths->handle_limit / CTX_HANDLE_UNIT;
  c->weights = CTX_NEW(arena, struct weight, limit);
  each_frame(c, weigh);
  for (const struct ctx_timing *timing = CTX_LOAD(ctx_timings); timing; timing = timing->next)
    c->weights[number_of(c, ctx_frame_of(timing->handle))].picoseconds +=
        (float)ctx_timing_total(timing) * CTX_PER_NANOSECOND;

  uint64_t *contexts = CTX_NEW(arena, uint64_t, GRADES);
  for (uint32_t i = limit; i-- > 1;)
    if (c->weights[i].picoseconds > 0 || c->weights[i].contexts) {
      contexts[grade_of(c->weights[i])] += c->weights[i].contexts;
      c->weights[number_of(c, ctx_frame_of(i * CTX_HANDLE_UNIT)->parent)].picoseconds +=
          c->weights[i].picoseconds;
    }

  uint64_t left = ctx_options.max_contexts;
  uint32_t last = GRADES; /* The grades from this one up are kept whole. */
  while (last && contexts[last - 1] <= left)
    left -= contexts[--last];
  for (uint32_t i = 1; last && i < limit; i++) {
    struct weight weight = c->weights[i];
    if (!weight.contexts || grade_of(weight) >= last)
      continue;
    if (grade_of(weight) + 1 == last && left) {
      left -= ctx_min(weight.contexts, left);
      continue;
    }
    if (!c->counts.merged++)
      c->merged_parent = 1 + ctx_paths_site(c->paths, 0);
    c->paths->parents[i] = c->merged_parent;
  }
  ctx_arena_release(arena, c->weights, limit, sizeof *c->weights);
}

/* The first merged frame of a function stands for the others, which then cost no lookups. */
static void list(struct collector *c, struct ctx_frame_counts each) {
  struct ctx_arena *arena = c->paths->builder->arena;
  const struct ctxsan_function *function = each.frame->function;
  bool is_merged =
      c->counts.merged && c->paths->parents[number_of(c, each.frame)] == c->merged_parent;
  if (is_merged || ctx_options.sample > 1) {
    uint64_t own = 0, key = ctx_hash(ctx_hash(0, each.thread), function->id);
    uint64_t *entry = is_merged ? ctx_map_at(arena, &c->sums, key) : &own;
    bool is_first = !*entry;
    if (is_first)
      *entry = (uintptr_t)CTX_NEW(arena, uint64_t, function->counter_count);
    uint64_t *sums = (uint64_t *)*entry;
    for (uint32_t i = 0; i < function->counter_count; i++)
      if (each.counters[i])
        sums[i] += ctx_scaled(each.counters[i], ctx_counter_scale(each.frame, i));
    if (!is_first)
      return;
    each.counters = sums;
  }
  *CTX_PUSH(arena, c->counts.list, c->counts.count) = each;
}

struct ctx_tree_counts ctx_tree_counts_choose(struct ctx_paths *paths) {
  struct collector c = {.paths = paths};
  merge_coldest(&c);
  return c.counts;
}

void ctx_tree_counts_read(struct ctx_paths *paths, struct ctx_tree_counts *counts) {
  struct collector c = {.paths = paths, .counts = *counts};
  c.merged_parent = counts->merged ? 1 + ctx_paths_site(paths, 0) : 0;
  each_frame(&c, list);
  *counts = c.counts;
}
