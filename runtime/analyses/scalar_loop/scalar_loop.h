/* scalar_loop.h: loops that a change of the source would let vectorise. The pass finds them, and
 * nothing runs with the program: each profile's counts say whether the change is open and pays. */
#ifndef CTX_ANALYSES_SCALAR_LOOP_SCALAR_LOOP_H
#define CTX_ANALYSES_SCALAR_LOOP_SCALAR_LOOP_H

#include "core/paths/paths.h"

/* Starts zeroed, but for `paths`. The maps are by a thread and a site's handle. */
struct ctx_scalar_loops {
  struct ctx_paths *paths;
  struct ctx_map unchanged; /* Of a load from a fixed address: its redundant bytes. */
  struct ctx_map callees;   /* Of a call to a simple function: its picoseconds there, plus one. */
  struct ctx_counted_frame {
    uint32_t thread;
    struct ctx_frame *frame;
    const uint64_t *counters;
  } *frames; /* Those with such a loop. */
  uint32_t frame_count;
};

/* Give it every count of redundant bytes, and every frame. */
void ctx_scalar_loops_add_redundant(struct ctx_scalar_loops *loops, uint32_t thread,
                                    uint32_t handle, uint64_t bytes);
void ctx_scalar_loops_add_frame(struct ctx_scalar_loops *loops, uint32_t thread,
                                struct ctx_frame *frame, const uint64_t *counters);

/* Adds the analysis to the profile. Unless it was named, views show it only if it found much. */
void ctx_scalar_loops_collect(struct ctx_scalar_loops *loops, bool was_named);

#endif
