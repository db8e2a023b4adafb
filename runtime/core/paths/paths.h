/* paths.h: turns frames and handles into a profile's contexts, with their inlined frames. */
#ifndef CTX_CORE_PATHS_PATHS_H
#define CTX_CORE_PATHS_PATHS_H

#include "common/profile/builder.h"
#include "core/contexts/tree.h"
#include "ctxsan/client.h"

struct ctx_paths {
  struct ctx_builder *builder;
  uint32_t handle_limit;
  uint32_t *sites;   /* By handle: its context, or 0 if that is not made yet. */
  uint32_t *parents; /* By frame: one more than the context of its call. */
  struct ctx_map units, foreign;
  struct ctx_frame **pending;
  size_t pending_capacity;
};

void ctx_paths_init(struct ctx_paths *paths, struct ctx_builder *builder);

/* A handle that leads to no frame gets a context that says so. */
uint32_t ctx_paths_site(struct ctx_paths *paths, uint32_t handle);

/* The handle is that of the access, whose site may know the field. */
uint32_t ctx_paths_object(struct ctx_paths *paths, ctxsan_object object, uint32_t handle);

struct ctx_profile_row ctx_paths_row(struct ctx_paths *paths, uint32_t thread,
                                     struct ctxsan_key key);

/* A line of a frame's function. */
uint32_t ctx_paths_place(struct ctx_paths *paths, struct ctx_frame *frame, uint32_t place,
                         uint32_t loop);

#endif
