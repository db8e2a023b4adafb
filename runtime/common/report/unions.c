/* unions.c: a heap merges the rows' sorted sets, one window of addresses at a time. A group then
 * needs to remember only which bytes of that window it has, and how far past it they go on. Strided
 * accesses leave many short ranges in a window, and those go up the tree together.
 *
 * With no tree, sets of short ranges are read one after another into a bitmap. That is several
 * times quicker than taking turns among thousands of sets. */
#include "common/report/unions.h"

#include "common/support/map.h"
#include "common/support/sort.h"

#include <string.h>

enum { WORD = 64, WORDS = 8, WINDOW = WORD * WORDS, PAGE = 4096 };
enum { FEW_RANGES = 4096, SHORT_RANGE = 256 };

/* In bytes. There are too many sets for the processor to see that each is read in order. */
enum { PREFETCHED = 1024 };

struct cursor {
  uint64_t window; /* The one in which the range at `next` begins. */
  uint32_t next, end, node;
};

/* The part of some ranges that lies in a window or after it. None of them begins after it. */
struct cover {
  uint64_t window;
  uint64_t reached; /* The furthest end. */
  uint64_t bits[WORDS];
};

struct sweep {
  const struct ctx_union_plan *plan;
  struct cover *nodes, *groups;
  uint64_t *sizes;
  size_t stride;
};

static uint64_t window_of(uint64_t address) { return address - address % WINDOW; }

static void sift_down(struct cursor *heap, size_t count, size_t at) {
  struct cursor moved = heap[at];
  for (size_t child; (child = 2 * at + 1) < count; at = child) {
    child += child + 1 < count && heap[child + 1].window < heap[child].window;
    if (moved.window <= heap[child].window)
      break;
    heap[at] = heap[child];
  }
  heap[at] = moved;
}

static inline uint64_t step_in_word(uint64_t begin, uint64_t end) {
  return end - begin < WORD - begin % WORD ? end - begin : WORD - begin % WORD;
}

static inline uint64_t bits_of(uint64_t begin, uint64_t step) {
  return UINT64_MAX >> (WORD - step) << begin % WORD;
}

/* Returns how many were new. */
static inline uint64_t add_bits(uint64_t *word, uint64_t bits) {
  uint64_t fresh = bits & ~*word;
  *word |= fresh;
  return fresh ? (uint64_t)__builtin_popcountll(fresh) : 0;
}

/* Both are offsets from the start of the window. */
static inline void mark(struct cover *cover, uint64_t begin, uint64_t end) {
  end = end < WINDOW ? end : WINDOW;
  for (uint64_t step; begin < end; begin += step) {
    step = step_in_word(begin, end);
    cover->bits[begin / WORD] |= bits_of(begin, step);
  }
}

/* Moves a cursor past the ranges that begin in its window. */
static struct cover take_window(const struct ctx_profile_range *ranges, struct cursor *cursor) {
  struct cover taken = {.window = cursor->window};
  uint32_t at = cursor->next;
  for (; at < cursor->end && ranges[at].begin - taken.window < WINDOW; at++) {
    __builtin_prefetch((const void *)((uintptr_t)&ranges[at] + PREFETCHED));
    uint64_t begin = ranges[at].begin - taken.window, size = ranges[at].end - ranges[at].begin;
    if (size < WORD - begin % WORD)
      taken.bits[begin / WORD] |= (((uint64_t)1 << size) - 1) << begin % WORD;
    else
      mark(&taken, begin, begin + size);
  }
  taken.reached = ranges[at - 1].end;
  cursor->next = at;
  return taken;
}

/* Returns how many bytes were new. */
static uint64_t absorb(struct cover *cover, const struct cover *more) {
  uint64_t had = cover->reached > more->window ? cover->reached - more->window : 0;
  if (cover->window != more->window) {
    cover->window = more->window;
    memset(cover->bits, 0, sizeof cover->bits);
    mark(cover, 0, had);
  }
  uint64_t has = more->reached - more->window, counted = had > WINDOW ? had : WINDOW;
  uint64_t added = has > counted ? has - counted : 0;
  cover->reached = has > had ? more->reached : cover->reached;
  for (size_t i = 0; i < WORDS; i++)
    added += add_bits(&cover->bits[i], more->bits[i]);
  return added;
}

static uint32_t group_of(const struct ctx_union_plan *plan, uint32_t node) {
  return plan->groups ? plan->groups[node] : node - 1;
}

static void add_to_groups(const struct sweep *sweep, uint32_t node, const struct cover *more) {
  const struct ctx_union_plan *plan = sweep->plan;
  for (; node; node = plan->parents ? plan->parents[node] : 0) {
    if (plan->parents && !absorb(&sweep->nodes[node], more))
      return; /* What a node has, its ancestors have. */
    uint32_t group = group_of(plan, node);
    sweep->sizes[group * sweep->stride] += absorb(&sweep->groups[group], more);
  }
}

static void measure_by_sweep(const struct ctx_selection *s, struct sweep sweep, struct cursor *heap,
                             size_t count) {
  const struct ctx_profile_range *ranges = s->profile->ranges;
  sweep.nodes = CTX_NEW(s->arena, struct cover, sweep.plan->node_count);
  sweep.groups = CTX_NEW(s->arena, struct cover, sweep.plan->group_count);
  for (size_t at = count / 2; at--;)
    sift_down(heap, count, at);
  while (count) {
    struct cover taken = take_window(ranges, heap);
    add_to_groups(&sweep, heap->node, &taken);
    if (heap->next < heap->end)
      heap->window = window_of(ranges[heap->next].begin);
    else
      *heap = heap[--count];
    sift_down(heap, count, 0);
  }
  ctx_arena_release(s->arena, sweep.nodes, sweep.plan->node_count, sizeof *sweep.nodes);
  ctx_arena_release(s->arena, sweep.groups, sweep.plan->group_count, sizeof *sweep.groups);
}

/* A bitmap costs time and memory for each byte, and a sweep only for each range. */
static bool has_short_ranges(const struct ctx_profile *p, const struct cursor *sets, size_t count) {
  uint64_t ranges = 0, bytes = 0;
  for (size_t i = 0; i < count; i++)
    for (uint32_t at = sets[i].next; at < sets[i].end; at++, ranges++)
      if (__builtin_add_overflow(bytes, p->ranges[at].end - p->ranges[at].begin, &bytes))
        return false;
  return ranges > FEW_RANGES && bytes / SHORT_RANGE < ranges;
}

/* The pages serve one group after another, each marked with the last that used it. */
struct page {
  uint64_t group, bits[PAGE / WORD];
};

/* Returns how many bytes were new to the group. */
static uint64_t mark_pages(const struct ctx_selection *s, struct ctx_map *pages, uint32_t group,
                           struct cursor set) {
  uint64_t added = 0, number = 0;
  struct page *page = NULL;
  for (; set.next < set.end; set.next++) {
    struct ctx_profile_range range = s->profile->ranges[set.next];
    for (uint64_t at = range.begin, step; at < range.end; at += step) {
      if (!page || at / PAGE != number) {
        number = at / PAGE;
        uint64_t *entry = ctx_map_at(s->arena, pages, number);
        if (!*entry)
          *entry = (uintptr_t)CTX_NEW(s->arena, struct page, 1);
        page = (struct page *)*entry;
        if (page->group != group)
          *page = (struct page){.group = group};
      }
      step = step_in_word(at, range.end);
      added += add_bits(&page->bits[at % PAGE / WORD], bits_of(at, step));
    }
  }
  return added;
}

static int by_group(const void *a, const void *b, void *plan) {
  return CTX_ORDER(group_of(plan, ((const struct cursor *)a)->node),
                   group_of(plan, ((const struct cursor *)b)->node));
}

static void measure_by_bitmap(const struct ctx_selection *s, struct sweep sweep,
                              struct cursor *sets, size_t count) {
  struct ctx_map pages = {0};
  ctx_sort(sets, count, sizeof *sets, by_group, (void *)sweep.plan);
  for (size_t i = 0; i < count; i++) {
    uint32_t group = group_of(sweep.plan, sets[i].node);
    sweep.sizes[group * sweep.stride] += mark_pages(s, &pages, group, sets[i]);
  }
  ctx_map_free(s->arena, &pages);
}

void ctx_measure_union(const struct ctx_selection *s, uint32_t metric,
                       const struct ctx_union_plan *plan, uint64_t *sizes, size_t stride) {
  const struct ctx_profile *p = s->profile;
  for (uint32_t group = 0; group < plan->group_count; group++)
    sizes[group * stride] = 0;

  struct cursor *sets = CTX_NEW(s->arena, struct cursor, s->analysis->row_count);
  size_t count = 0;
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    struct ctx_profile_set set = p->sets[ctx_value_in_state(s, row, metric, plan->state)];
    if (set.range_count && plan->node_of_row[row])
      sets[count++] = (struct cursor){window_of(p->ranges[set.first_range].begin), set.first_range,
                                      set.first_range + set.range_count, plan->node_of_row[row]};
  }
  struct sweep sweep = {.plan = plan, .sizes = sizes, .stride = stride};
  if (!plan->parents && has_short_ranges(p, sets, count))
    measure_by_bitmap(s, sweep, sets, count);
  else
    measure_by_sweep(s, sweep, sets, count);
  ctx_arena_release(s->arena, sets, s->analysis->row_count, sizeof *sets);
}

void ctx_measure_unions(const struct ctx_selection *s, const struct ctx_union_plan *plan,
                        uint64_t *values) {
  for (uint32_t i = 0; i < s->analysis->metric_count && plan->group_count; i++)
    if (s->analysis->metrics[i].combine == CTXSAN_UNION)
      ctx_measure_union(s, i, plan, values + i, s->analysis->metric_count);
}
