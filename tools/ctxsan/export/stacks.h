/* stacks.h: the tree of call paths with one column's costs. Unless --lines is given, the calls
 * from one frame to one function are one node. */
#ifndef CTX_CTXSAN_EXPORT_STACKS_H
#define CTX_CTXSAN_EXPORT_STACKS_H

#include "ctxsan/export/columns.h"

/* Node 0 is the root, and a parent comes before its children. */
struct ctx_stacks {
  struct ctx_stack {
    uint32_t parent;
    uint32_t context; /* One of those that it stands for. */
    uint64_t self;
  } *nodes;
  uint32_t count;
  uint32_t *node_of; /* For each context. */
};

struct ctx_stacks ctx_stacks_of(const struct ctx_column *column, bool lines);

#endif
