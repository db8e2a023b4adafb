/* leaving.h: what happens as a line leaves a level. It is private to cache.c and machine.c. */
#ifndef CTX_COMMON_MODEL_LEAVING_H
#define CTX_COMMON_MODEL_LEAVING_H

#include "common/model/changing.h"

/* Inner levels pass their counts outward only as they evict, so theirs are added here. */
INLINE void settle(struct ctx_cache *cache, unsigned depth, struct ctx_level *level, uint32_t index,
                   uint64_t line) {
  struct ctx_way *way = &level->ways[index];
  if (way->is_settled || !cache->observer.on_leave)
    return;
  way->is_settled = true;
  struct ctx_uses uses = level->uses[index];
  for (const struct ctx_level *inner = cache->levels; inner < cache->levels + depth; inner++)
    ctx_uses_add(&uses, &inner->uses[way_of(inner, line)]);
  cache->observer.on_leave(cache->observer.data, depth, way->fetcher,
                           ctx_uses_summarize(&uses, cache->line_shift, cache->part_shift));
}

/* Hands a line's counts, and its data if it is dirty, to the next level that holds it. */
INLINE void pass_outward(struct ctx_cache *cache, unsigned depth, struct ctx_level *level,
                         uint32_t index, uint64_t line, bool writes) {
  struct ctx_way *way = &level->ways[index];
  writes &= way->is_dirty;
  way->is_dirty &= !writes;
  for (uint32_t hint = way->outer;; hint = 0) {
    if (writes && cache->observer.on_write_back)
      cache->observer.on_write_back(cache->observer.data, depth, way->writer);
    if (++depth == cache->machine->geometry.level_count)
      return;
    struct ctx_level *outer = level_at(cache, depth);
    const struct ctx_record *likely = &outer->records[hint];
    uint32_t copy = likely->line == line && likely->way ? likely->way : way_of(outer, line);
    if (!copy)
      continue;
    ctx_uses_add(&outer->uses[copy], &level->uses[index]);
    if (writes) {
      outer->ways[copy].is_dirty = true;
      outer->ways[copy].writer = way->writer;
    }
    return;
  }
}

INLINE void leave(struct ctx_cache *cache, unsigned depth, struct ctx_level *level,
                  uint32_t index) {
  uint64_t line = level->ways[index].line;
  settle(cache, depth, level, index, line);
  pass_outward(cache, depth, level, index, line, true);
}

/* Whether another thread has asked for a line since this one wrote it, which wrote it back. */
static inline bool was_wanted(const struct ctx_cache *cache, const struct ctx_level *level,
                              uint32_t index) {
  const struct ctx_way *way = &level->ways[index];
  uint32_t version = level->records[way->record].version;
  return way->sharing &&
         ctx_sharing_state(way->sharing) != ctx_owned_by(version ? cache->number : 0, version);
}

#endif
