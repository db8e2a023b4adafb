/* tree_counts.h: the counters of all frames, as a profile takes them.
 *
 * If they would make more than max_contexts contexts, the frames with the least time in and under
 * them are merged, into one for each thread and function. */
#ifndef CTX_CORE_PATHS_TREE_COUNTS_H
#define CTX_CORE_PATHS_TREE_COUNTS_H

#include "core/paths/paths.h"

struct ctx_frame_counts {
  struct ctx_frame *frame;
  const uint64_t *counters;
  uint32_t thread;
};

struct ctx_tree_counts {
  struct ctx_frame_counts *list;
  size_t count;
  uint64_t merged; /* Frames. */
};

/* Call these with the lock held. The first decides what to merge, before any context is made. */
struct ctx_tree_counts ctx_tree_counts_choose(struct ctx_paths *paths);
/* Fills in the list. In a sampled run its counters are estimates for the whole run. */
void ctx_tree_counts_read(struct ctx_paths *paths, struct ctx_tree_counts *counts);

#endif
