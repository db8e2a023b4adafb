/* ranges.c: effects on one range of bytes, or on one object. Most rows need nothing else. */
#include "interceptors/libc/ranges.h"

static size_t scaled(const struct ctx_effect *effect, const struct ctx_call *call, size_t size) {
  return ctx_product(size, ctx_operand(call, effect->extra, 1));
}

void ctx_libc_load(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *from = ctx_pointer(call, effect->at);
  if (from)
    ctx_call_load(call, from, ctx_extent_size(effect, call));
}

void ctx_libc_take(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *from = ctx_pointer(call, effect->at);
  if (from)
    ctx_take_as_read(from, scaled(effect, call, ctx_extent_size(effect, call)));
}

static size_t readable_size(const struct ctx_effect *effect, const struct ctx_call *call) {
  struct ctx_probe probe = {0};
  const void *from = ctx_pointer(call, effect->at);
  if (!from)
    return 0;
  if (effect->extent == CTX_EXTENT_STRING)
    return ctx_probe_string(&probe, from, effect->size, ctx_limit(effect, call));
  size_t size = ctx_extent_size(effect, call);
  /* The kernel refuses a negative length without reading anything. */
  return size > INT_MAX ? 0 : ctx_probe_range(&probe, from, size);
}

void ctx_libc_try_load(const struct ctx_effect *effect, struct ctx_call *call) {
  ctx_call_load(call, ctx_pointer(call, effect->at), readable_size(effect, call));
}

void ctx_libc_try_take(const struct ctx_effect *effect, struct ctx_call *call) {
  ctx_take_as_read(ctx_pointer(call, effect->at), readable_size(effect, call));
}

bool ctx_libc_store(const struct ctx_effect *effect, struct ctx_call *call) {
  void *to = ctx_pointer(call, effect->at);
  size_t capacity = effect->extent == CTX_EXTENT_ARRAY
                        ? ctx_extent_size(effect, call)
                        : ctx_product(ctx_limit(effect, call), effect->size);
  if (to)
    ctx_call_may_store(call, to, scaled(effect, call, capacity));
  return to;
}

bool ctx_libc_took_place(const struct ctx_effect *effect, const struct ctx_call *call) {
  switch (effect->condition) {
  case CTX_IF_NOT_NEGATIVE:
    return ctx_result(call) >= 0;
  case CTX_IF_ZERO:
    return ctx_result(call) == 0;
  case CTX_IF_POSITIVE:
    return ctx_result(call) > 0;
  case CTX_IF_BELOW_COUNT:
    return call->result < ctx_limit(effect, call);
  default:
    return true;
  }
}

void ctx_libc_store_after(const struct ctx_effect *effect, struct ctx_call *call) {
  void *to = ctx_pointer(call, effect->at);
  if (!to || !ctx_libc_took_place(effect, call))
    return;
  size_t size;
  if (effect->extent == CTX_EXTENT_RESULT || effect->extent == CTX_EXTENT_TERMINATED) {
    size_t units = call->result + (effect->extent == CTX_EXTENT_TERMINATED);
    size = ctx_min(units, ctx_limit(effect, call)) * effect->size;
  } else {
    size = ctx_extent_size(effect, call);
  }
  ctx_call_stored(call, to, scaled(effect, call, size));
}

void ctx_libc_new_string_after(const struct ctx_effect *effect, struct ctx_call *call) {
  void *string = (void *)call->result;
  if (string)
    ctx_call_stored(call, string, ctx_string_size(string, effect->size, SIZE_MAX));
}

void ctx_libc_object(const struct ctx_effect *effect, struct ctx_call *call) {
  size_t index = effect->size;
  if (index < call->arg_count && call->args[index] >= CTX_BLOCK)
    ctx_take_object_as_read((const void *)call->args[index]);
}

void ctx_libc_pointee(const struct ctx_effect *effect, struct ctx_call *call) {
  const char *holder = ctx_pointer(call, effect->at);
  if (holder)
    ctx_take_object_as_read(*(void *const *)(holder + effect->size));
}

void ctx_libc_stores_pointer(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *to = ctx_pointer(call, effect->at);
  if (to)
    ctx_stored_unseen(to, ctx_extent_size(effect, call));
}
