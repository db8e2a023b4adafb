/* merge_request.h: what `ctxsan merge` was asked, for it and for its MPI program. */
#ifndef CTX_LIB_COMMAND_MERGE_REQUEST_H
#define CTX_LIB_COMMAND_MERGE_REQUEST_H

#include "lib/command/sum.h"

struct ctx_merge_request {
  const char *output;
  const char **paths; /* At least one, with lists and folders expanded. */
  size_t path_count;
  enum ctx_doubts doubts;
  bool mpi;
};

/* It fails on a mistake. */
struct ctx_merge_request ctx_merge_parse(struct ctx_arena *arena, char **argv);

#endif
