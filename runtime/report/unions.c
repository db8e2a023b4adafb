/* unions.c: a heap merges the rows' sorted sets. Ranges then come in order of their start, so a
 * group needs to remember only the furthest end that it has reached. Many short ranges, as strided
 * accesses leave, are united in a bitmap, which is far quicker than the heap. */
#include "report/unions.h"

#include "support/map.h"
#include "support/sort.h"

struct cursor {
  uint64_t begin; /* Of the range at `next`. */
  uint32_t next, end, node;
};

struct sweep {
  const struct ctx_union_plan *plan;
  uint64_t *node_reached, *group_reached, *sizes;
  size_t stride;
};

static uint32_t group_of(const struct ctx_union_plan *plan, uint32_t node) {
  return plan->groups ? plan->groups[node] : node - 1;
}

static void sift_down(struct cursor *heap, size_t count, size_t at) {
  struct cursor moved = heap[at];
  for (size_t child; (child = 2 * at + 1) < count; at = child) {
    child += child + 1 < count && heap[child + 1].begin < heap[child].begin;
    if (moved.begin <= heap[child].begin)
      break;
    heap[at] = heap[child];
  }
  heap[at] = moved;
}

static void add_range(const struct sweep *sweep, uint32_t node, struct ctx_profile_range range) {
  const struct ctx_union_plan *plan = sweep->plan;
  /* What a node has, its ancestors have. */
  while (node && sweep->node_reached[node] < range.end) {
    sweep->node_reached[node] = range.end;
    uint32_t group = group_of(plan, node);
    uint64_t reached = sweep->group_reached[group];
    if (reached < range.end) {
      sweep->sizes[group * sweep->stride] +=
          range.end - (reached > range.begin ? reached : range.begin);
      sweep->group_reached[group] = range.end;
    }
    node = plan->parents ? plan->parents[node] : 0;
  }
}

enum { PAGE = 4096, FEW_RANGES = 4096, SHORT = 256 };

static int by_group(const void *a, const void *b, void *plan) {
  return CTX_ORDER(group_of(plan, ((const struct cursor *)a)->node),
                   group_of(plan, ((const struct cursor *)b)->node));
}

static bool has_many_short_ranges(const struct ctx_profile *p, const struct cursor *sets,
                                  size_t count) {
  uint64_t ranges = 0, bytes = 0;
  for (size_t i = 0; i < count; i++)
    for (uint32_t at = sets[i].next; at < sets[i].end; at++, ranges++)
      if (__builtin_add_overflow(bytes, p->ranges[at].end - p->ranges[at].begin, &bytes))
        return false;
  return ranges > FEW_RANGES && bytes / SHORT < ranges;
}

/* The pages serve one group after another, each marked with the last that used it. */
struct page {
  uint64_t group, bits[PAGE / 64];
};

static uint64_t mark(struct ctx_arena *arena, struct ctx_map *pages, uint64_t group,
                     const struct ctx_profile_range *range, const struct ctx_profile_range *end) {
  uint64_t added = 0, number = 0;
  for (struct page *page = NULL; range < end; range++)
    for (uint64_t at = range->begin, step; at < range->end; at += step) {
      if (!page || at / PAGE != number) {
        number = at / PAGE;
        uint64_t *entry = ctx_map_at(arena, pages, number);
        if (!*entry)
          *entry = (uintptr_t)CTX_NEW(arena, struct page, 1);
        page = (struct page *)*entry;
        if (page->group != group)
          *page = (struct page){.group = group};
      }
      step = range->end - at < 64 - at % 64 ? range->end - at : 64 - at % 64;
      uint64_t *word = &page->bits[at % PAGE / 64], bits = UINT64_MAX >> (64 - step) << at % 64;
      added += bits & ~*word ? (uint64_t)__builtin_popcountll(bits & ~*word) : 0;
      *word |= bits;
    }
  return added;
}

static void measure_by_bitmap(const struct ctx_selection *s, const struct sweep *sweep,
                              struct cursor *sets, size_t count) {
  struct ctx_map pages = {0};
  ctx_sort(sets, count, sizeof *sets, by_group, (void *)sweep->plan);
  for (size_t i = 0; i < count; i++) {
    uint32_t group = group_of(sweep->plan, sets[i].node);
    sweep->sizes[group * sweep->stride] +=
        mark(s->arena, &pages, group, &s->profile->ranges[sets[i].next],
             &s->profile->ranges[sets[i].end]);
  }
  ctx_map_free(s->arena, &pages);
}

void ctx_measure_union(const struct ctx_selection *s, uint32_t metric,
                       const struct ctx_union_plan *plan, uint64_t *sizes, size_t stride) {
  const struct ctx_profile *p = s->profile;
  struct sweep sweep = {plan, CTX_NEW(s->arena, uint64_t, plan->node_count),
                        CTX_NEW(s->arena, uint64_t, plan->group_count), sizes, stride};
  for (uint32_t group = 0; group < plan->group_count; group++)
    sizes[group * stride] = 0;

  struct cursor *heap = CTX_NEW(s->arena, struct cursor, s->analysis->row_count);
  size_t count = 0;
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    struct ctx_profile_set set = p->sets[plan->suppressed ? ctx_suppressed_value(s, row, metric)
                                                          : ctx_selected_value(s, row, metric)];
    if (set.range_count && plan->node_of_row[row])
      heap[count++] = (struct cursor){p->ranges[set.first_range].begin, set.first_range,
                                      set.first_range + set.range_count, plan->node_of_row[row]};
  }
  if (!plan->parents && has_many_short_ranges(p, heap, count)) {
    measure_by_bitmap(s, &sweep, heap, count);
    count = 0;
  }
  for (size_t at = count / 2; at--;)
    sift_down(heap, count, at);
  while (count) {
    add_range(&sweep, heap->node, p->ranges[heap->next]);
    if (++heap->next < heap->end)
      heap->begin = p->ranges[heap->next].begin;
    else
      *heap = heap[--count];
    sift_down(heap, count, 0);
  }
  ctx_arena_release(s->arena, heap, s->analysis->row_count, sizeof *heap);
  ctx_arena_release(s->arena, sweep.node_reached, plan->node_count, sizeof(uint64_t));
  ctx_arena_release(s->arena, sweep.group_reached, plan->group_count, sizeof(uint64_t));
}

void ctx_measure_unions(const struct ctx_selection *s, const struct ctx_union_plan *plan,
                        uint64_t *values) {
  for (uint32_t i = 0; i < s->analysis->metric_count && plan->group_count; i++)
    if (s->analysis->metrics[i].combine == CTXSAN_UNION)
      ctx_measure_union(s, i, plan, values + i, s->analysis->metric_count);
}
