#include "interceptors/libc/memory.h"

#include "common/support/only_thread.h"

size_t ctx_probe_range(struct ctx_probe *probe, const void *begin, size_t size) {
  size_t readable = 0;
  while (readable < size) {
    uintptr_t next = (uintptr_t)begin + readable, block_end = (next | (CTX_BLOCK - 1)) + 1;
    char byte;
    if (!block_end || (block_end != probe->block_end && !ctx_peek(&byte, (void *)next, 1)))
      return readable;
    probe->block_end = block_end;
    readable = block_end - (uintptr_t)begin;
  }
  return size;
}

size_t ctx_probe_string(struct ctx_probe *probe, const void *string, size_t unit, size_t limit) {
  const char *next = string;
  while (limit && ctx_probe_range(probe, next, unit) == unit) {
    size_t available = ctx_min((probe->block_end - (uintptr_t)next) / unit, limit);
    size_t length = ctx_string_length(next, unit, available);
    next += ctx_min(length + 1, available) * unit;
    limit = length < available ? 0 : limit - available;
  }
  return (size_t)(next - (const char *)string);
}

bool ctx_try_load(const struct ctx_call *call, const void *begin, size_t size) {
  size_t readable = ctx_probe_range(&(struct ctx_probe){0}, begin, size);
  if (readable == size)
    ctx_call_load(call, begin, size);
  else
    ctx_take_as_read(begin, readable);
  return readable == size;
}

void ctx_try_take_string(const void *string, size_t unit, size_t limit) {
  ctx_take_as_read(string, ctx_probe_string(&(struct ctx_probe){0}, string, unit, limit));
}

void ctx_take_if_threaded(const void *begin, size_t size) {
  if (!ctx_is_only_thread())
    ctx_take_as_read(begin, size);
}
