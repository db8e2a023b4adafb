/* tagged_hooks.c: the default analyses' part in an access while an add-on runs. */
#define CTX_PIECES_ARE_TAGGED true

#include "core/accesses/hooks.h"
#include "core/accesses/slow.h"
#include "core/accesses/times.h"
#include "core/contexts/thread.h"
#include "core/owners/owners.h"

CTX_INLINE void judge(const struct ctx_access *access, enum ctx_side side, bool is_counted) {
  uint32_t interrupted = ctx_object_at_hand;
  uint32_t object = ctx_watch.objects ? ctx_object_of(access->address, access->size) : 0;
  bool keeps_history = side == CTX_STORES || ctx_watch.values;
  if (keeps_history && (ctx_watch.objects || !is_counted))
    ctx_count_tagged(ctx_bytes_key(access->handle, side), object, NULL, 0, ctx_bytes_on(access));
  ctx_object_at_hand = object;
  ctx_slow_access(*access, side);
  ctx_object_at_hand = interrupted;
  if (!keeps_history || !ctx_watch.scope)
    return;
  if (!access->off)
    ctx_stamp(access->address, access->size, side, __ctxsan_tls.clock);
  else
    for (uint64_t i = 0; i < access->size; i++)
      if (!(access->off >> i & 1))
        ctx_stamp(access->address + i, 1, side, __ctxsan_tls.clock);
}

CTX_NOINLINE void ctx_tagged_load(const struct ctx_access *access, bool is_counted) {
  judge(access, CTX_LOADS, is_counted);
}

CTX_NOINLINE void ctx_tagged_store(const struct ctx_access *access, bool is_counted) {
  judge(access, CTX_STORES, is_counted);
}

/* How fast.h marks an access. */
struct shape {
  enum ctx_side side;
  unsigned size, unit;
};

/* Null unless a pair with any of its units would have the same scope. */
CTX_INLINE uint64_t *times_of(char *const *chunks, uintptr_t address, struct shape shape) {
  const struct ctx_chunk *chunk = ctx_chunk_in(chunks, address);
  if (CTX_UNLIKELY(!chunk) || CTX_UNLIKELY(!chunk->times))
    return NULL;
  uint64_t *times =
      ctx_time_at(chunk->times, shape.side, ctx_class_of(shape.unit), ctx_chunk_offset(address));
  __builtin_assume(times != NULL);
  uint64_t first = *times, last = first;
  for (unsigned i = 1; i < shape.size / shape.unit; i++) {
    first = ctx_min(first, times[i]);
    last = ctx_max(last, times[i]);
  }
  bool is_one = first == last ||
                (last <= __ctxsan_tls.clock && ctx_scope_since(first) == ctx_scope_since(last));
  return is_one ? times : NULL;
}

/* A lookup is a long chain of loads, which the count, and all that follows it, would wait for. A
 * site mostly meets the object that it met last, so the count goes ahead on that guess. */
CTX_INLINE uint32_t object_of(uintptr_t address, unsigned size, uint32_t handle) {
  uint32_t object = ctx_object_of(address, size);
  if (CTX_UNLIKELY(!ctx_own_thread))
    return object;
  volatile uint32_t *last = &ctx_own_thread->last_objects[handle % CTX_LAST_OBJECTS];
  uint32_t guess = *last, copy = guess;
  __asm__("" : "+r"(copy)); /* Or the optimiser would see that the two are equal. */
  if (CTX_LIKELY(copy == object))
    return guess;
  *last = object;
  return object;
}

/* Gives an access's units the time of now, and returns the one that they had. */
CTX_INLINE uint64_t exchange_times(uint64_t *times, struct shape shape) {
  uint64_t earlier = *times, now = __ctxsan_tls.clock;
  for (unsigned i = 0; i < shape.size / shape.unit; i++)
    times[i] = now;
  return earlier;
}

/* One count may stand for either piece or both, so the tally says when a sample is due. */
CTX_INLINE void sample_vector(uintptr_t address, uint32_t handle, const char *value) {
  for (unsigned at = 0; at < sizeof(ctxsan_bits128); at += 8)
    if (ctx_read(value + at, 8) == ctx_read((const char *)address + at, 8))
      ctx_sample_silent(handle, ctx_read(value + at, 8), 8);
}

/* With objects, each access is counted once: with its pair if that covers it, or else alone.
 * `value` is null unless it is a store that may be silent. */
CTX_INLINE void count(uintptr_t address, uint32_t handle, struct shape shape,
                      struct ctx_found found, bool objects, uint64_t *times, const void *value) {
  uint64_t earlier = times ? exchange_times(times, shape) : 0;
  uint32_t object = objects ? object_of(address, shape.size, handle) : 0;
  if (!found.size) {
    if (objects)
      ctx_count_tagged(ctx_bytes_key(handle, shape.side), object, NULL, 0, shape.size);
    return;
  }
  bool is_whole = shape.size <= 8 || found.size == shape.size;
  if (objects && !is_whole)
    ctx_count_tagged(ctx_bytes_key(handle, shape.side), object, NULL, 0, shape.size);
  const struct ctx_scope *scope = times ? ctx_scope_since(earlier) : NULL;
  uint32_t whole = objects && is_whole ? CTX_TAG_WHOLE : 0;
  if (value && shape.size <= 8)
    ctx_count_tagged_store(found.key, object, scope, whole, shape.size, ctx_read(value, 8));
  else
    ctx_count_tagged(found.key, object, scope, whole, shape.size <= 8 ? shape.size : found.size);
  if (value && shape.size > 8 && found.key & ctx_count_key(0, 0, CTX_SILENT))
    sample_vector(address, handle, value);
}

#define SIDE_load CTX_LOADS
#define SIDE_store CTX_STORES

#define DEFINE_SLOW(side, access, kind, type, size, lane)                                          \
  CTX_NOINLINE static void slow_##side##_##kind(uintptr_t address, type bits, uint32_t handle) {   \
    struct ctx_access whole = access(address, size, handle, lane, &bits);                          \
    ctx_tagged_##side(&whole, true);                                                               \
  }

#define DEFINE_PATH(path, chunks, otherwise, objects, timed, values, side, form, type, size, unit, \
                    lane)                                                                          \
  CTX_NOINLINE void path(uintptr_t address, type bits, uint32_t handle) {                          \
    struct shape shape = {SIDE_##side, size, unit};                                                \
    struct ctx_found found = {0};                                                                  \
    struct ctx_fast fast = {chunks, &ctx_watch.tolerance, values, false, &found};                  \
    uint64_t *times = (timed) ? times_of(chunks, address, shape) : NULL;                           \
    if ((!(timed) || times) &&                                                                     \
        ctx_fast_##side##form(fast, address, bits, handle, (size) > 8 ? (unit) : (size), lane)) {  \
      count(address, handle, shape, found, objects, times,                                         \
            (values) && SIDE_##side == CTX_STORES ? &bits : NULL);                                 \
    } else {                                                                                       \
      otherwise(address, bits, handle);                                                            \
    }                                                                                              \
  }

/* Each of the two ways in is the fast path of one add-on, and finds no chunk unless that runs
 * alone: ctx_tagged_... is for `objects`, and __ctxsan_tagged_... for `scope`. They then go on to
 * unowned_... and untimed_..., which choose again; scoped_... serves both add-ons at once. */
#define DEFINE_HOOK(name, values, side, form, kind, type, ...)                                     \
  static void scoped_##name##_##kind(uintptr_t address, type bits, uint32_t handle);               \
  DEFINE_PATH(scoped_##name##_##kind, ctx_chunks, slow_##side##_##kind, ctx_watch.objects, true,   \
              values, side, form, type, __VA_ARGS__)                                               \
  CTX_NOINLINE static void unowned_##name##_##kind(uintptr_t address, type bits,                   \
                                                   uint32_t handle) {                              \
    if (ctx_watch.scope)                                                                           \
      scoped_##name##_##kind(address, bits, handle);                                               \
    else                                                                                           \
      slow_##side##_##kind(address, bits, handle);                                                 \
  }                                                                                                \
  DEFINE_PATH(ctx_tagged_##name##_##kind, ctx_watch.owned_chunks, unowned_##name##_##kind, true,   \
              false, values, side, form, type, __VA_ARGS__)                                        \
  CTX_NOINLINE static void untimed_##name##_##kind(uintptr_t address, type bits,                   \
                                                   uint32_t handle) {                              \
    if (!ctx_watch.is_only_tagged)                                                                 \
      __ctxsan_##name##_##kind(address, bits, handle);                                             \
    else if (ctx_watch.objects)                                                                    \
      ctx_tagged_##name##_##kind(address, bits, handle);                                           \
    else                                                                                           \
      slow_##side##_##kind(address, bits, handle);                                                 \
  }                                                                                                \
  DEFINE_PATH(__ctxsan_tagged_##name##_##kind, ctx_watch.timed_chunks, untimed_##name##_##kind,    \
              false, true, values, side, form, type, __VA_ARGS__)

#define DEFINE_HOOKS(form, kind, type, size, unit, lane)                                           \
  DEFINE_SLOW(load, ctx_loading, kind, type, size, lane)                                           \
  DEFINE_SLOW(store, ctx_storing, kind, type, size, lane)                                          \
  DEFINE_HOOK(load, true, load, form, kind, type, size, unit, lane)                                \
  DEFINE_HOOK(store, true, store, form, kind, type, size, unit, lane)                              \
  DEFINE_HOOK(write, false, store, form, kind, type, size, unit, lane)

#define DEFINE_SCALAR(kind, size, lane)                                                            \
  DEFINE_HOOKS(, kind, uint64_t, size, (size) / ctx_units_in(size, lane), lane)
#define DEFINE_VECTOR(kind, unit, lane) DEFINE_HOOKS(_vector, kind, ctxsan_bits128, 16, unit, lane)
CTXSAN_EACH_SCALAR(DEFINE_SCALAR)
CTXSAN_EACH_VECTOR(DEFINE_VECTOR)
