/* pure.c: costly functions whose results depend on their inputs, and on a few settings. */
#include "core/calls/pure_calls.h"

#include "common/support/map.h"
#include "core/clients/clients.h"
#include "interceptors/libc/effect.h"
#include "platform/system.h"

#include <langinfo.h>
#include <string.h>

static uint64_t inputs_of(const struct ctx_effect *effect, const struct ctx_call *call) {
  uint64_t inputs = 0;
  for (unsigned i = 0; i < ctx_min(call->arg_count, 8); i++)
    if (effect->extent >> i & 1)
      inputs = ctx_hash(inputs, call->args[i]);
    else if (effect->flags >> i & call->pointers >> i & 1 && call->args[i])
      inputs = __ctxsan_digest(inputs, call->args[i], UINT64_MAX, true);
  if (ctx_pointer(call, effect->at))
    inputs = __ctxsan_digest(inputs, call->args[effect->at - 1], effect->size, false);
  return inputs;
}

/* The functions of one row count as one, so they must be alike. */
static void report(const struct ctx_effect *effect, const struct ctx_call *call, uint64_t inputs) {
  ctx_pure_library_call(call->handle, (uintptr_t)effect, inputs, false);
}

/* The rounding mode, the locale, whose texts have addresses of their own, and for a time its zone.
 */
static uint64_t with_settings(const struct ctx_effect *effect, uint64_t inputs) {
  const char *zone = effect->at ? ctx_environment("TZ") : NULL;
  inputs = ctx_hash(inputs, (uintptr_t)nl_langinfo(effect->at ? MON_1 : RADIXCHAR));
  return ctx_hash(inputs,
                  zone ? ctx_hash_bytes(zone, strlen(zone)) : (uint64_t)__builtin_flt_rounds());
}

void ctx_libc_pure(const struct ctx_effect *effect, struct ctx_call *call) {
  if (CTX_WANTS(on_pure_call))
    report(effect, call, with_settings(effect, inputs_of(effect, call)));
}

void ctx_libc_finds_after(const struct ctx_effect *effect, struct ctx_call *call) {
  if (CTX_WANTS(on_pure_call))
    report(effect, call, ctx_hash(inputs_of(effect, call), call->result));
}

static uint64_t with_elements(const struct ctx_effect *effect, const struct ctx_call *call,
                              uint64_t digest) {
  return ctx_digest_bytes(digest, ctx_pointer(call, effect->at),
                          ctx_operand(call, effect->count, 0) *
                              ctx_operand(call, effect->extra, 0));
}

bool ctx_libc_sorts(const struct ctx_effect *effect, struct ctx_call *call) {
  enum { FEWEST_ELEMENTS = 8 };
  if (!CTX_WANTS(on_pure_call) || ctx_operand(call, effect->count, 0) < FEWEST_ELEMENTS)
    return false;
  uint64_t how = 0;
  for (unsigned i = effect->extra - 1; i < call->arg_count; i++)
    how = ctx_hash(how, call->args[i]);
  call->note = with_elements(effect, call, how);
  return true;
}

/* The keys may lie elsewhere, so the order that comes out must repeat too. */
void ctx_libc_sorts_after(const struct ctx_effect *effect, struct ctx_call *call) {
  if (call->note)
    report(effect, call, with_elements(effect, call, call->note));
}
