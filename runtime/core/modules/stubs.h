/* stubs.h: finds the function behind an entry of a procedure linkage table. An entry stands
 * for its function in a library's lazy calls, for an ifunc, and in an executable that is not PIE.
 */
#ifndef CTX_CORE_MODULES_STUBS_H
#define CTX_CORE_MODULES_STUBS_H

#include "core/base/common.h"

struct ctx_destination {
  const void *function;
  /* The loader has yet to bind it. `function` is then an instrumented module's definition of the
   * symbol, or null. */
  bool is_a_guess;
};

/* The callee itself, or its entry. */
const void *ctx_code_of(const struct ctxsan_callee *callee);

/* `code` may also be the function itself. */
struct ctx_destination ctx_follow_stub(const void *code, const char *symbol);

#endif
