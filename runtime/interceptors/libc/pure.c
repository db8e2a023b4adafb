/* pure.c: costly functions whose results depend on their inputs, and on settings that rarely
 * change, such as the locale and the time zone. */
#include "core/calls/pure_calls.h"

#include "common/support/map.h"
#include "core/clients/clients.h"
#include "interceptors/libc/effect.h"

/* The functions of one row count as one, so they must be alike. */
void ctx_libc_pure(const struct ctx_effect *effect, struct ctx_call *call) {
  if (!CTX_WANTS(on_pure_call))
    return;
  uint64_t inputs = 0;
  for (unsigned i = 0; i < ctx_min(call->arg_count, 8); i++)
    if (effect->extent >> i & 1)
      inputs = ctx_hash(inputs, call->args[i]);
    else if (effect->flags >> i & call->pointers >> i & 1 && call->args[i])
      inputs = __ctxsan_digest(inputs, call->args[i], UINT64_MAX, true);
  if (ctx_pointer(call, effect->at))
    inputs = __ctxsan_digest(inputs, call->args[effect->at - 1], effect->size, false);
  ctx_pure_library_call(call->handle, (uintptr_t)effect, inputs);
}
