/* window.h: the part of a trace in which a region costs most, held in memory to be experimented on.
 * A remedy rewrites its events, and a trial replays them on an empty machine. */
#ifndef CTX_DICE_WINDOW_H
#define CTX_DICE_WINDOW_H

#include "ctxsan/dice/survey.h"

enum { CTX_WINDOW_BLOCKS = 1 << 12 };

struct ctx_event {
  uint64_t address; /* Of a branch, its outcome. */
  uint32_t context;
  uint16_t size;
  uint16_t block : 12, kind : 3;
  uint16_t counts : 1; /* The events before the first such only warm the machine. */
};

struct ctx_events {
  struct ctx_event *at;
  size_t count;
};

/* One large object, or all the small ones that share a row. Block 0 is of no known object. */
struct ctx_block {
  uint32_t object;
  struct ctx_trace_extent bounds; /* Zero for small ones. */
};

struct ctx_window {
  struct ctx_survey *survey;
  size_t capacity;
  uint64_t begin; /* The first event's place in the trace, plus one. */
  bool has_branches;
  struct ctx_events events, rewritten;
  struct ctx_block blocks[CTX_WINDOW_BLOCKS];
  uint32_t block_count;
};

struct ctx_window *ctx_window_new(struct ctx_survey *survey, size_t capacity);

/* Holds a region's worst stretch and its surroundings: either the branches or the accesses. */
void ctx_window_load(struct ctx_window *window, uint32_t region, bool branches);

#define CTX_EACH_IN(e, window)                                                                     \
  for (const struct ctx_event *e = (window)->events.at;                                            \
       e < (window)->events.at + (window)->events.count; e++)

static inline uint32_t ctx_region_at(const struct ctx_window *window,
                                     const struct ctx_event *event) {
  return window->survey->region_of[event->context];
}

/* The cycles lost to misses or mispredictions. */
struct ctx_trial {
  double region, all;
  double cold;     /* Part of the region's. */
  uint64_t misses; /* The region's. */
};

struct ctx_trial ctx_window_try(const struct ctx_window *window, struct ctx_events events,
                                uint32_t region);

#endif
