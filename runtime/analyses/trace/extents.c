#include "analyses/trace/extents.h"

#include "common/support/basics.h"
#include "common/support/map.h"
#include "ctxsan/inline.h"

static inline bool holds(struct ctxsan_instance instance, uint64_t offset) {
  struct ctxsan_instance found = ctxsan_inline_object_at(instance.begin + offset);
  return found.begin == instance.begin && found.object == instance.object;
}

/* Only where an object begins is known, so its end is searched for, from `size` bytes on. */
static uint64_t measure(struct ctxsan_instance instance, uint64_t size) {
  static uint64_t guesses[1 << 12];
  uint64_t *guess = &guesses[ctx_hash(0, instance.begin) >> 52];
  uint64_t step = __atomic_load_n(guess, __ATOMIC_RELAXED);
  if (step >= size && holds(instance, step - 1) && !holds(instance, step))
    return step;
  for (step = CTX_TRACE_LARGE; holds(instance, size + step - 1); step *= 2)
    size += step;
  while (step /= 2)
    size += holds(instance, size + step - 1) ? step : 0;
  __atomic_store_n(guess, size, __ATOMIC_RELAXED);
  return size;
}

ctxsan_object ctx_extent_at(uint64_t address, struct ctx_trace_extent *extent) {
  enum { NEAR = 256 };
  struct ctxsan_instance instance = ctxsan_inline_object_at(address);
  if (!instance.object) {
    *extent = (struct ctx_trace_extent){address - address % NEAR, NEAR};
    return 0;
  }
  uint64_t size = address - instance.begin + 1;
  if (size >= CTX_TRACE_LARGE || holds(instance, CTX_TRACE_LARGE - 1))
    size = measure(instance, ctx_max(size, CTX_TRACE_LARGE));
  *extent = (struct ctx_trace_extent){instance.begin, size};
  return instance.object;
}
