#include "ctxsan/dice/window.h"

#include "lib/command/cli.h"

enum { LONGEST_EVENT = 1 << 10 }; /* In bytes, so that a window's size bounds a trial's work. */

struct ctx_window *ctx_window_new(struct ctx_survey *survey, size_t capacity) {
  struct ctx_arena *arena = survey->tree->arena;
  struct ctx_window *window = CTX_NEW(arena, struct ctx_window, 1);
  window->survey = survey;
  window->capacity = capacity;
  window->events.at = CTX_NEW(arena, struct ctx_event, capacity);
  window->rewritten.at = CTX_NEW(arena, struct ctx_event, 2 * capacity); /* Room for prefetches. */
  return window;
}

static uint32_t block_of(struct ctx_window *window, struct ctx_map *numbers,
                         const struct ctx_trace_site *site) {
  if (!site->object)
    return 0;
  uint64_t key = ctx_hash(ctx_hash(0, site->object), site->bounds.begin);
  uint64_t *number = ctx_map_at(window->survey->tree->arena, numbers, key);
  if (!*number && window->block_count < CTX_WINDOW_BLOCKS) {
    *number = window->block_count++;
    window->blocks[*number] = (struct ctx_block){site->object, site->bounds};
  }
  return (uint32_t)*number;
}

static void add_event(struct ctx_window *window, struct ctx_map *numbers,
                      const struct ctx_trace_site *site, bool counts) {
  struct ctx_events *events = &window->events;
  uint32_t kind = ctx_trace_key_kind(site->key), detail = ctx_trace_key_detail(site->key);
  struct ctx_event event = {.context = site->context, .kind = kind, .counts = counts};
  if ((kind >= CTX_TRACE_BRANCH) != window->has_branches)
    return;
  if (window->has_branches) {
    event.address = detail;
    events->at[events->count++] = event;
    return;
  }
  event.block = block_of(window, numbers, site);
  for (uint32_t done = 0; done < detail && events->count < window->capacity; done += event.size) {
    event.address = site->address + done;
    event.size = detail - done < LONGEST_EVENT ? detail - done : LONGEST_EVENT;
    events->at[events->count++] = event;
  }
}

static uint32_t block_at(const struct ctx_trace *trace, uint64_t event) {
  uint32_t block = 0;
  while (block + 1 < trace->block_count && trace->blocks[block + 1].first_event <= event)
    block++;
  return block;
}

static void fill(struct ctx_window *window, uint64_t begin, uint64_t first_counted, uint64_t end) {
  struct ctx_trace *trace = &window->survey->trace;
  struct ctx_map numbers = {0};
  window->events.count = 0;
  window->block_count = 1;
  for (uint32_t i = block_at(trace, begin); i < trace->block_count; i++) {
    uint64_t event = trace->blocks[i].first_event;
    if (event >= end || window->events.count == window->capacity)
      break;
    const char *error = ctx_trace_load(trace, i);
    if (error)
      ctx_fail("%s: %s", trace->path, error);
    for (const struct ctx_trace_site *site;
         window->events.count < window->capacity && (site = ctx_trace_read(&trace->decoder));
         event++)
      if (event >= begin)
        add_event(window, &numbers, site,
                  event >= first_counted || window->events.count >= window->capacity / 2);
  }
  ctx_map_free(window->survey->tree->arena, &numbers);
}

void ctx_window_load(struct ctx_window *window, uint32_t region, bool branches) {
  enum { LONGEST_SEARCH = 16 }; /* In windows: events of the other kind may be all there is. */
  const struct ctx_trace *trace = &window->survey->trace;
  const struct ctx_region *costs = &window->survey->regions[region];
  const struct ctx_peak *peak = branches ? &costs->mispredictions : &costs->stalls;
  if (!trace->block_count)
    return;

  /* A window lies within one thread. */
  uint32_t first = block_at(trace, peak->event), last = first;
  while (first && trace->blocks[first - 1].thread == trace->blocks[last].thread)
    first--;
  while (last + 1 < trace->block_count &&
         trace->blocks[last + 1].thread == trace->blocks[first].thread)
    last++;
  uint64_t start = trace->blocks[first].first_event;
  uint64_t end = trace->blocks[last].first_event + trace->blocks[last].events;
  uint64_t stretch = peak->event - peak->event % CTX_STRETCH, warm = window->capacity / 4;
  bool from_start = stretch <= start + warm || end - start <= window->capacity;
  uint64_t begin = from_start ? start : stretch - warm;
  uint64_t limit = begin + LONGEST_SEARCH * window->capacity;
  if (window->begin == begin + 1 && window->has_branches == branches)
    return;
  window->begin = begin + 1;
  window->has_branches = branches;
  fill(window, begin, from_start ? start : stretch, end < limit ? end : limit);
}

struct ctx_trial ctx_window_try(const struct ctx_window *window, struct ctx_events events,
                                uint32_t region) {
  struct ctx_replay *replay = window->survey->replay;
  struct ctx_trial trial = {0};
  ctx_replay_reset(replay);
  for (const struct ctx_event *e = events.at; e < events.at + events.count; e++) {
    bool is_branch = e->kind >= CTX_TRACE_BRANCH;
    bool missed = is_branch ? ctx_replay_branch(replay, e->kind, e->context, (uint32_t)e->address)
                            : ctx_replay_access(replay, e->kind, e->context, e->address, e->size);
    if (!missed || !e->counts)
      continue;
    bool is_inside = e->kind != CTX_TRACE_PREFETCH && ctx_region_at(window, e) == region;
    double cycles = is_branch ? CTX_MISPREDICTION_CYCLES : (double)replay->stalls.all;
    trial.all += cycles;
    trial.region += is_inside ? cycles : 0;
    trial.cold += is_inside && !is_branch ? (double)replay->stalls.cold : 0;
    trial.misses += is_inside;
  }
  return trial;
}
