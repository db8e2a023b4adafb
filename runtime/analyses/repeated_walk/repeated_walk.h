/* repeated_walk.h: walks that go over the same data again. Nothing runs with the program: this is
 * worked out for each profile, from the counts of loads and the counters of blocks. */
#ifndef CTX_ANALYSES_REPEATED_WALK_REPEATED_WALK_H
#define CTX_ANALYSES_REPEATED_WALK_REPEATED_WALK_H

#include "core/paths/paths.h"

/* Starts zeroed, but for `paths`. */
struct ctx_walks {
  struct ctx_paths *paths;
  struct ctx_map places;     /* By a site's handle: its walk's context, plus one. */
  struct ctx_map scans;      /* By the address of a symbol: its kind of scan, plus one. */
  struct ctx_map outermost;  /* By a frame of a recursion: the frame in which that began. */
  struct ctx_map by_context; /* By a thread and a context: a pointer to the walk. */
};

/* Give it every count of bytes loaded, every count of redundant ones, and every frame. */
void ctx_walks_add_loaded(struct ctx_walks *walks, uint32_t thread, uint32_t handle,
                          uint64_t bytes);
void ctx_walks_add_redundant(struct ctx_walks *walks, uint32_t thread, uint32_t handle,
                             uint32_t earlier, uint64_t bytes);
void ctx_walks_add_frame(struct ctx_walks *walks, uint32_t thread, struct ctx_frame *frame,
                         const uint64_t *counters);

/* Adds the analysis to the profile. Unless it was named, views show it only if it found much. */
void ctx_walks_collect(struct ctx_walks *walks, bool was_named);

#endif
