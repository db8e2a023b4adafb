/* run.c: runs a row's effects in order. A switch, unlike an array of functions, needs no
 * relocations. */
#include "interceptors/libc/table.h"

#define SKIP(name)

bool ctx_libc_run_before(const struct ctx_effect *row, struct ctx_call *call) {
  bool wants_after = false;
  for (; row->operation != CTX_OP_END; row++)
    switch (row->operation) {
#define BEFORE(name)                                                                               \
  case CTX_OP_##name:                                                                              \
    ctx_libc_##name(row, call);                                                                    \
    break;
#define AROUND(name)                                                                               \
  case CTX_OP_##name:                                                                              \
    wants_after |= ctx_libc_##name(row, call);                                                     \
    break;
      CTX_OPERATIONS(BEFORE, AROUND, SKIP)
    default:
      wants_after = true;
    }
  return wants_after;
}

void ctx_libc_run_after(const struct ctx_effect *row, struct ctx_call *call) {
  for (; row->operation != CTX_OP_END; row++)
    switch (row->operation) {
#define AFTER(name)                                                                                \
  case CTX_OP_##name:                                                                              \
    ctx_libc_##name##_after(row, call);                                                            \
    break;
      CTX_OPERATIONS(SKIP, AFTER, AFTER)
    default:
      break;
    }
}
