/* exec.h: what the exec family shares with `syscall`. */
#ifndef CTX_LIFECYCLE_PROCESS_EXEC_H
#define CTX_LIFECYCLE_PROCESS_EXEC_H

#include "core/base/process.h"
#include "lifecycle/output/output.h"

bool ctx_may_run(int directory, const char *path);

static inline int ctx_exec_returned(long result) {
  ctx_output_did_not_finish();
  return (int)result;
}

/* The profile is written first, and taken back if the call returns. A report cannot be taken back,
 * so a call that is bound to fail writes nothing. */
#define CTX_EXEC(may_succeed, call)                                                                \
  (ctx_is_own_process() && (may_succeed)                                                           \
       ? (ctx_output_may_finish("exec"), ctx_exec_returned(call))                                  \
       : (call))

#endif
