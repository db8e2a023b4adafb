/* callee.h: what is known of the functions that instrumented code calls. */
#ifndef CTX_CORE_CALLS_CALLEE_H
#define CTX_CORE_CALLS_CALLEE_H

#include "core/base/common.h"

/* An uninstrumented function that was called through a pointer. Its symbol may be null. */
struct ctx_target {
  struct ctxsan_callee callee;
  uint32_t number;
  struct ctx_target *next;
};

/* The newest first. */
extern struct ctx_target *ctx_targets;

#endif
