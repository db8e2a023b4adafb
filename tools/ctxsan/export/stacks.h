/* stacks.h: the tree of call paths. Unless lines are kept apart, the calls from one frame to one
 * function are one node. */
#ifndef CTX_CTXSAN_EXPORT_STACKS_H
#define CTX_CTXSAN_EXPORT_STACKS_H

#include "common/profile/profile.h"
#include "common/support/map.h"

/* Node 0 is the root, and a parent comes before its children. */
struct ctx_stacks {
  struct ctx_stack {
    uint32_t parent;
    uint32_t context; /* One of those that it stands for. */
  } *nodes;
  uint32_t count;
  uint32_t *node_of; /* For each context. */
};

struct ctx_stacks ctx_stacks_of(struct ctx_arena *arena, const struct ctx_profile *profile,
                                bool lines);

#endif
