/* lending.c: functions that keep a pointer, or that lead to code with no model. */
#include <stdatomic.h>

#include "interceptors/libc/effect.h"

void ctx_libc_lend(const struct ctx_effect *effect, struct ctx_call *call) {
  if (effect->size < call->arg_count)
    ctx_lend((const void *)call->args[effect->size]);
}

void ctx_libc_lend_result_after(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect;
  ctx_lend((const void *)call->result);
}

void ctx_libc_call_out(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect;
  ctx_call_out(call);
}

void ctx_libc_jump(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect, (void)call;
  ctx_take_lent_as_read();
}

void ctx_libc_signals(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect, (void)call;
  ctx_synchronize();
}

void ctx_libc_callback(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *function = ctx_pointer(call, effect->with);
  if (!function || ctx_is_instrumented(function))
    return;
  ctx_lend(ctx_pointer(call, effect->at));
  ctx_call_out(call);
}

/* initstate and setstate also write to the array that they replace. */
void ctx_libc_random_state(const struct ctx_effect *effect, struct ctx_call *call) {
  static const void *_Atomic state;
  ctx_take_object_as_read(state);
  if (!effect->at)
    return;
  state = ctx_pointer(call, effect->at);
  ctx_lend(state);
  ctx_take_object_as_read(state);
}
