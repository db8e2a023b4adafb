/* blind_spots.h: sums the calls to functions that have no model, and names them in a profile. */
#ifndef CTX_LIFECYCLE_OUTPUT_BLIND_SPOTS_H
#define CTX_LIFECYCLE_OUTPUT_BLIND_SPOTS_H

#include "common/profile/builder.h"

/* `calls` starts zeroed. `target` is the number of an indirect call's target, or 0. */
void ctx_blind_spots_add(struct ctx_arena *arena, struct ctx_map *calls, uint32_t handle,
                         uint32_t target, uint64_t count);

void ctx_blind_spots_collect(struct ctx_builder *builder, const struct ctx_map *calls);

#endif
