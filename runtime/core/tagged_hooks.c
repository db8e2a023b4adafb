/* tagged_hooks.c: the default analyses' part in an access while an add-on runs. */
#define CTX_PIECES_ARE_TAGGED true

#include "core/hooks.h"
#include "core/owners.h"
#include "core/slow.h"

CTX_INLINE void judge(const struct ctx_access *access, enum ctx_side side, bool is_counted) {
  uint32_t interrupted = ctx_object_at_hand;
  uint32_t object = ctx_watch.objects ? ctx_object_of(access->address, access->size) : 0;
  bool keeps_history = side == CTX_STORES || ctx_watch.values;
  if (keeps_history && (ctx_watch.objects || !is_counted))
    ctx_count_tagged(ctx_count_key(access->handle, 0, side == CTX_LOADS ? CTX_LOADED : CTX_STORED),
                     (struct ctx_tag){object, 0}, ctx_bytes_on(access));
  ctx_object_at_hand = object;
  if (side == CTX_LOADS)
    ctx_slow_load(*access);
  else
    ctx_slow_store(*access);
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

/* Null unless all its units have one time, so that any pair has one scope. */
CTX_INLINE uint64_t *times_of(uintptr_t address, struct shape shape) {
  const struct ctx_chunk *chunk = ctx_chunk_in(ctx_chunks, address);
  if (CTX_UNLIKELY(!chunk) || CTX_UNLIKELY(!chunk->times))
    return NULL;
  uint64_t *times =
      ctx_time_at(chunk->times, shape.side, ctx_class_of(shape.unit), ctx_chunk_offset(address));
  __builtin_assume(times != NULL);
  uint64_t differ = 0;
  for (unsigned i = 1; i < shape.size / shape.unit; i++)
    differ |= times[i] ^ times[0];
  return differ ? NULL : times;
}

/* With objects, each access is counted once: with its pair if that covers it, or else alone. */
CTX_INLINE void count(uintptr_t address, uint32_t handle, struct shape shape,
                      struct ctx_found found, bool objects, uint64_t *times) {
  struct ctx_tag tag = {0};
  if (times) {
    uint64_t earlier = *times, now = __ctxsan_tls.clock;
    for (unsigned i = 0; i < shape.size / shape.unit; i++)
      times[i] = now;
    tag.scope = found.size ? ctx_scope_since(earlier) : 0;
  }
  if (objects) {
    tag.object = ctx_object_of(address, shape.size);
    uint64_t bytes = ctx_count_key(handle, 0, shape.side == CTX_LOADS ? CTX_LOADED : CTX_STORED);
    if (!found.size)
      found = (struct ctx_found){bytes, shape.size};
    else if (found.size == shape.size)
      tag.scope |= CTX_TAG_WHOLE;
    else
      ctx_count_tagged(bytes, (struct ctx_tag){tag.object, 0}, shape.size);
  }
  if (found.size)
    ctx_count_tagged(found.key, tag, found.size);
}

#define SIDE_load CTX_LOADS
#define SIDE_store CTX_STORES

#define DEFINE_SLOW(side, access, kind, type, size, lane)                                          \
  CTX_NOINLINE static void slow_##side##_##kind(uintptr_t address, type bits, uint32_t handle) {   \
    struct ctx_access whole = access(address, size, handle, lane, &bits);                          \
    ctx_tagged_##side(&whole, true);                                                               \
  }

#define DEFINE_PATH(path, objects, timed, values, side, form, kind, type, size, unit, lane)        \
  CTX_INLINE void path(uintptr_t address, type bits, uint32_t handle) {                            \
    struct shape shape = {SIDE_##side, size, unit};                                                \
    struct ctx_found found = {0};                                                                  \
    struct ctx_fast fast = {ctx_chunks, &ctx_watch.tolerance, values, false, &found};              \
    uint64_t *times = (timed) ? times_of(address, shape) : NULL;                                   \
    if ((!(timed) || times) &&                                                                     \
        ctx_fast_##side##form(fast, address, bits, handle, (size) > 8 ? (unit) : (size), lane))    \
      count(address, handle, shape, found, objects, times);                                        \
    else                                                                                           \
      slow_##side##_##kind(address, bits, handle);                                                 \
  }

/* A default build comes in by the first function, and a build for scope by the second. */
#define DEFINE_HOOK(name, values, side, form, kind, type, ...)                                     \
  DEFINE_PATH(owned_##name##_##kind, true, false, values, side, form, kind, type, __VA_ARGS__)     \
  DEFINE_PATH(timed_##name##_##kind, false, true, values, side, form, kind, type, __VA_ARGS__)     \
  DEFINE_PATH(any_##name##_##kind, ctx_watch.objects, true, values, side, form, kind, type,        \
              __VA_ARGS__)                                                                         \
  CTX_NOINLINE static void scoped_##name##_##kind(uintptr_t address, type bits, uint32_t handle) { \
    any_##name##_##kind(address, bits, handle);                                                    \
  }                                                                                                \
  CTX_NOINLINE void ctx_tagged_##name##_##kind(uintptr_t address, type bits, uint32_t handle) {    \
    if (CTX_UNLIKELY(ctx_watch.scope))                                                             \
      scoped_##name##_##kind(address, bits, handle);                                               \
    else                                                                                           \
      owned_##name##_##kind(address, bits, handle);                                                \
  }                                                                                                \
  void __ctxsan_tagged_##name##_##kind(uintptr_t address, type bits, uint32_t handle) {            \
    if (CTX_UNLIKELY(!ctx_watch.is_only_tagged))                                                   \
      __ctxsan_##name##_##kind(address, bits, handle);                                             \
    else if (ctx_watch.objects)                                                                    \
      ctx_tagged_##name##_##kind(address, bits, handle);                                           \
    else                                                                                           \
      timed_##name##_##kind(address, bits, handle);                                                \
  }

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
