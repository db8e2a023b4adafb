/* changing.h: how a cache reaches its levels to change them. It is private to cache.c and
 * machine.c.
 *
 * A thread can stop half-way through a change: a signal handler jumps out, or another thread forks.
 * Whoever finds such a level empties it. */
#ifndef CTX_COMMON_MODEL_CHANGING_H
#define CTX_COMMON_MODEL_CHANGING_H

#include "common/model/cache.h"

#define INLINE static inline __attribute__((always_inline))

static inline void set_changing(bool *flag, bool value) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  *flag = value;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

__attribute__((cold)) static inline void recover(struct ctx_cache *cache) {
  for (unsigned i = 0; i < cache->private_count; i++)
    ctx_level_clear(&cache->levels[i], &cache->machine->memory);
  set_changing(&cache->is_changing, false);
}

static inline void begin(struct ctx_cache *cache) {
  if (cache->is_changing)
    recover(cache);
  cache->holds_lock = false;
  set_changing(&cache->is_changing, true);
}

/* Holds it until `end`. */
static inline void lock(struct ctx_cache *cache) {
  struct ctx_machine *machine = cache->machine;
  if (cache->holds_lock)
    return;
  if (machine->lock)
    machine->lock();
  cache->holds_lock = true;
  if (machine->is_changing && machine->shared.seen)
    ctx_level_clear(&machine->shared, &machine->memory);
  set_changing(&machine->is_changing, true);
}

static inline void end(struct ctx_cache *cache) {
  if (cache->holds_lock) {
    set_changing(&cache->machine->is_changing, false);
    if (cache->machine->unlock)
      cache->machine->unlock();
  }
  set_changing(&cache->is_changing, false);
}

INLINE struct ctx_level *level_at(struct ctx_cache *cache, unsigned depth) {
  if (depth < cache->private_count)
    return &cache->levels[depth];
  if (!cache->holds_lock)
    lock(cache);
  return &cache->machine->shared;
}

/* Null after the last. It takes no lock, so it serves only to prefetch. */
static inline const struct ctx_level *level_after(const struct ctx_cache *cache, unsigned depth) {
  if (depth + 1 == cache->machine->geometry.level_count)
    return NULL;
  return depth + 1 < cache->private_count ? &cache->levels[depth + 1] : &cache->machine->shared;
}

static inline uint32_t way_of(const struct ctx_level *level, uint64_t line) {
  return level->records[ctx_level_find(level, line)].way;
}

#endif
