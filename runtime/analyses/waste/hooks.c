/* hooks.c: the way of an access through these analyses. It takes the first path that fits it, and
 * all three give the same counts:
 *
 *   fast.h    an aligned scalar or 16-byte vector whose bytes were last used together
 *   short.h   up to 32 bytes of any alignment and history, in general registers
 *   range.h   anything, with the processor's widest vectors
 *
 * `try_fast` is the first, and `judge` the other two. The end of the file makes a copy of them for
 * each mode and each kind of access, in which those are constants. */
#include "analyses/waste/mode.h"
#include "analyses/waste/short.h"
#include "core/contexts/thread.h"
#include "core/objects/scan.h"
#include "core/owners/owners.h"
#include "core/shadow/unread.h"

CTX_INLINE bool keeps_history(unsigned mode, enum ctx_side side) {
  return side == CTX_STORES || mode & CTX_VALUES;
}

/* ---- The fast path ------------------------------------------------------------------------- */

struct shape {
  enum ctx_side side;
  unsigned size, unit; /* fast.h sets a handle for each unit. */
};

/* Null unless a pair with any of its units would have the same scope. */
CTX_INLINE uint64_t *times_of(uintptr_t address, struct shape shape) {
  const struct ctx_chunk *chunk = ctx_chunk_in(ctx_chunks, address);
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

CTX_INLINE void set_times(uint64_t *times, struct shape shape) {
  uint64_t now = __ctxsan_tls.clock;
  for (unsigned i = 0; i < shape.size / shape.unit; i++)
    times[i] = now;
}

/* A context's accesses that have no pair take their credit under this name. */
CTX_INLINE uint32_t unpaired(uint32_t handle) {
  return handle ^ (1u << CTX_HANDLE_BITS | CTX_CREDITS / 2);
}

CTX_NOINLINE static void count_unpaired(uintptr_t address, uint32_t handle, unsigned size,
                                        enum ctx_side side) {
  uint32_t object = ctx_object_of(address, size);
  uint64_t key = ctx_bytes_key(handle, side), salted = ctx_salted_key(key, object, NULL, 0);
  ctx_count_salted(key, object, NULL, 0, size);
  if (CTX_UNLIKELY(ctx_credit_is_due(unpaired(handle), ctx_count_probe(salted)->value, size)))
    ctx_credit_offer(unpaired(handle), 0, salted, size);
}

/* One count may stand for either piece or both, so the tally says when a sample is due. */
CTX_INLINE void sample_vector(uintptr_t address, uint32_t handle, const char *value) {
  for (unsigned at = 0; at < sizeof(ctxsan_bits128); at += 8)
    if (ctx_read(value + at, 8) == ctx_read((const char *)address + at, 8))
      ctx_sample_silent(handle, ctx_read(value + at, 8), 8);
}

/* With objects, each access is counted once: with its pair if that covers it, or else alone.
 * `value` is null unless it is a store that may be silent. */
CTX_INLINE void count_pair(unsigned mode, struct shape shape, uintptr_t address, const void *value,
                           struct ctx_found found, uint64_t earlier) {
  bool objects = mode & CTX_OBJECTS;
  uint32_t handle = ctx_key_handle(found.key);
  uint32_t object = objects ? object_of(address, shape.size, handle) : 0;
  bool is_whole = shape.size <= 8 || found.size == shape.size;
  if (objects && !is_whole)
    ctx_count_salted(ctx_bytes_key(handle, shape.side), object, NULL, 0, shape.size);
  const struct ctx_scope *scope = mode & CTX_SCOPE ? ctx_scope_since(earlier) : NULL;
  uint32_t whole = objects && is_whole ? CTX_COUNTS_BYTES : 0;
  if (value && shape.size <= 8)
    ctx_count_salted_store(found.key, object, scope, whole, shape.size, ctx_read(value, 8));
  else
    ctx_count_salted(found.key, object, scope, whole, shape.size <= 8 ? shape.size : found.size);
  if (shape.side == CTX_LOADS && is_whole && ctx_key_outcome(found.key) == CTX_REDUNDANT)
    ctx_offer_load(found.key, ctx_salted_key(found.key, object, scope, whole), shape.size);
  if (value && shape.size > 8 && found.key & ctx_count_key(0, 0, CTX_SILENT))
    sample_vector(address, handle, value);
}

/* Returns false, having changed nothing, if fast.h does not take the access. With add-ons, a pair
 * is left in `found`, with the time of its earlier access. */
CTX_INLINE bool try_fast(unsigned mode, struct shape shape, unsigned lane, uintptr_t address,
                         const void *bits, uint32_t handle, struct ctx_found *found,
                         uint64_t *earlier) {
  enum ctx_side side = shape.side;
  unsigned size = shape.size, unit = shape.unit;
  if (!keeps_history(mode, side))
    return ctx_fast_read(ctx_chunks, address, size);
  uint64_t *times = mode & CTX_SCOPE ? times_of(address, shape) : NULL;
  if (mode & CTX_SCOPE && !times)
    return false;

  struct ctx_fast fast = {ctx_chunks, &ctx_watch.tolerance, mode & CTX_VALUES, false,
                          mode & CTX_ADD_ONS ? found : NULL};
  const uint64_t *scalar = bits;
  const ctxsan_bits128 *vector = bits;
  bool is_taken;
  if (size <= 8)
    is_taken = side == CTX_LOADS ? ctx_fast_load(fast, address, *scalar, handle, size, lane)
                                 : ctx_fast_store(fast, address, *scalar, handle, size, lane);
  else
    is_taken = side == CTX_LOADS
                   ? ctx_fast_load_vector(fast, address, *vector, handle, unit, lane)
                   : ctx_fast_store_vector(fast, address, *vector, handle, unit, lane);

  if (!is_taken)
    return false;
  if (times && found->size)
    *earlier = *times;
  if (times)
    set_times(times, shape);
  if (mode & CTX_OBJECTS && !found->size && !found->is_credited &&
      CTX_UNLIKELY(!ctx_credit_spend(unpaired(handle), 0)))
    count_unpaired(address, handle, size, side);
  return true;
}

/* ---- Any access ---------------------------------------------------------------------------- */

CTX_NOINLINE static void mark_as_read(const struct ctx_access *access) {
  ctx_chunk_for(access->address); /* So that the next load here takes the fast path. */
  if (!access->off)
    ctx_unread_clear(access->address, access->size);
  else
    for (uint64_t i = 0; i < access->size; i++)
      if (!(access->off >> i & 1))
        ctx_unread_clear(access->address + i, 1);
}

/* The copies in these two let the common case keep a hook's access in registers. */
CTX_INLINE void judge_load(unsigned mode, const struct ctx_access *access) {
  if (ctx_short_load(mode, access))
    return;
  struct ctx_access copy = *access;
  (mode & CTX_VALUES ? ctx_ranges->load : mark_as_read)(&copy);
}

CTX_INLINE void judge_store(unsigned mode, const struct ctx_access *access) {
  const struct ctx_chunk *chunk = ctx_chunk_at(access->address);
  bool is_open = chunk && access->address % CTX_CARD + access->size <= CTX_CARD &&
                 ctx_is_dirty(chunk, ctx_chunk_offset(access->address), access->size >= 8);
  bool is_shared = false;
  if (!is_open) {
    struct ctx_access copy = *access;
    is_shared = ctx_open_cards(&copy);
  }
  if (ctx_short_store(mode, access, is_shared))
    return;
  struct ctx_access copy = *access;
  copy.is_shared = is_shared;
  if (!(mode & CTX_VALUES))
    copy.old_size = 0;
  ctx_ranges->store(&copy);
}

static void stamp(const struct ctx_access *access, enum ctx_side side) {
  if (!access->off)
    ctx_stamp(access->address, access->size, side, __ctxsan_tls.clock);
  else
    for (uint64_t i = 0; i < access->size; i++)
      if (!(access->off >> i & 1))
        ctx_stamp(access->address + i, 1, side, __ctxsan_tls.clock);
}

CTX_INLINE void judge(unsigned mode, enum ctx_side side, const struct ctx_access *access) {
  if (!keeps_history(mode, side))
    return judge_load(mode, access);
  uint64_t bytes = ctx_bytes_key(access->handle, side);
  uint32_t interrupted = ctx_object_at_hand;
  if (mode & CTX_OBJECTS) {
    ctx_object_at_hand = ctx_object_of(access->address, access->size);
    ctx_count_salted(bytes, ctx_object_at_hand, NULL, 0, ctx_bytes_on(access));
  } else if (!access->is_counted) {
    ctx_count_by_key(bytes, ctx_bytes_on(access));
  }
  if (side == CTX_LOADS)
    judge_load(mode, access);
  else
    judge_store(mode, access);
  if (mode & CTX_OBJECTS)
    ctx_object_at_hand = interrupted;
  if (mode & CTX_SCOPE)
    stamp(access, side);
}

/* ---- A copy for each mode ------------------------------------------------------------------ */

#define EACH_MODE(X, ...)                                                                          \
  X(dead, 0, __VA_ARGS__)                                                                          \
  X(dead_objects, CTX_OBJECTS, __VA_ARGS__)                                                        \
  X(dead_scope, CTX_SCOPE, __VA_ARGS__)                                                            \
  X(dead_add_ons, CTX_ADD_ONS, __VA_ARGS__)                                                        \
  X(values, CTX_VALUES, __VA_ARGS__)                                                               \
  X(values_objects, CTX_VALUES | CTX_OBJECTS, __VA_ARGS__)                                         \
  X(values_scope, CTX_VALUES | CTX_SCOPE, __VA_ARGS__)                                             \
  X(values_add_ons, CTX_VALUES | CTX_ADD_ONS, __VA_ARGS__)

#define DEFINE_ANY(prefix, mode, name, side)                                                       \
  CTX_NOINLINE static void prefix##_##name(const struct ctx_access *access) {                      \
    judge(mode, side, access);                                                                     \
  }
EACH_MODE(DEFINE_ANY, load, CTX_LOADS)
EACH_MODE(DEFINE_ANY, store, CTX_STORES)

/* A hook leaves by a jump, so that it needs no frame. With add-ons, a constant size would save too
 * little to be worth another copy of `judge`. */
#define DEFINE_HOOK(prefix, mode, name, side, kind, type, bytes, unit, lane)                       \
  CTX_NOINLINE static void prefix##_slow_##name##_##kind(uintptr_t address, type bits,             \
                                                         uint32_t handle) {                        \
    struct ctx_access access = ctx_storing(address, bytes, handle, lane, &bits);                   \
    access.is_counted = true;                                                                      \
    if (ctx_watch.history)                                                                         \
      (mode) & CTX_ADD_ONS ? prefix##_##name(&access) : judge(mode, side, &access);                \
  }                                                                                                \
  CTX_NOINLINE static void prefix##_pair_##name##_##kind(                                          \
      uintptr_t address, type bits, uint64_t key, uint64_t paired, uint64_t earlier) {             \
    count_pair(mode, (struct shape){side, bytes, unit}, address,                                   \
               (mode) & CTX_VALUES && (side) == CTX_STORES ? &bits : NULL,                         \
               (struct ctx_found){key, paired, false}, earlier);                                   \
  }                                                                                                \
  __attribute__((aligned(64))) static void prefix##_##name##_##kind(uintptr_t address, type bits,  \
                                                                    uint32_t handle) {             \
    struct ctx_found found = {0};                                                                  \
    uint64_t earlier = 0;                                                                          \
    if (!try_fast(mode, (struct shape){side, bytes, unit}, lane, address, &bits, handle, &found,   \
                  &earlier))                                                                       \
      prefix##_slow_##name##_##kind(address, bits, handle);                                        \
    else if ((mode) & CTX_ADD_ONS && found.size)                                                   \
      prefix##_pair_##name##_##kind(address, bits, found.key, found.size, earlier);                \
  }
#define DEFINE_HOOKS(...)                                                                          \
  EACH_MODE(DEFINE_HOOK, load, CTX_LOADS, __VA_ARGS__)                                             \
  EACH_MODE(DEFINE_HOOK, store, CTX_STORES, __VA_ARGS__)
#define DEFINE_SCALAR(kind, size, lane)                                                            \
  DEFINE_HOOKS(kind, uint64_t, size, (size) / ctx_units_in(size, lane), lane)
#define DEFINE_VECTOR(kind, unit, lane) DEFINE_HOOKS(kind, ctxsan_bits128, 16, unit, lane)
CTXSAN_EACH_SCALAR(DEFINE_SCALAR)
CTXSAN_EACH_VECTOR(DEFINE_VECTOR)

#define LIST(prefix, mode, field, name) [mode].field = prefix##_##name,
#define LIST_HOOKS(kind, ...)                                                                      \
  EACH_MODE(LIST, hooks.load_##kind, load_##kind) EACH_MODE(LIST, hooks.store_##kind, store_##kind)
const struct ctx_shadow_mode ctx_waste_modes[CTX_MODES] = {EACH_MODE(LIST, load, load) EACH_MODE(
    LIST, store, store) CTXSAN_EACH_SCALAR(LIST_HOOKS) CTXSAN_EACH_VECTOR(LIST_HOOKS)};

#define DEFINE_RETRY(name)                                                                         \
  CTX_DECLARE_RETRY(name) { ctx_watch.hooks->name(address, bits, handle); }
#define DEFINE_RETRIES(kind, ...) DEFINE_RETRY(load_##kind) DEFINE_RETRY(store_##kind)
CTXSAN_EACH_SCALAR(DEFINE_RETRIES)
