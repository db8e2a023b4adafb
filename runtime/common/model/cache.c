/* cache.c: all that is not a plain hit in the first level. */
#include "common/model/leaving.h"

struct request {
  uint64_t line, parts;
  ctx_who who;
  bool is_prefetch;
  struct ctx_sharing *sharing; /* Null while there is one thread. */
  uint32_t version;
};

/* Returns whether the level had been asked for the line before. */
static bool mark_seen(struct ctx_cache *cache, struct ctx_level *level, uint64_t line) {
  uint8_t *bits = ctx_sparse_at(level->seen, &cache->machine->memory, line / 8);
  if (!bits) {
    cache->lost++;
    return false;
  }
  bool was_seen = *bits >> line % 8 & 1;
  *bits |= 1 << line % 8;
  return was_seen;
}

INLINE struct ctx_miss classify(struct ctx_cache *cache, struct ctx_level *level,
                                const struct ctx_record *record, bool is_invalid,
                                const struct request *request) {
  struct ctx_machine *machine = cache->machine;
  if (!record->asked && !mark_seen(cache, level, request->line))
    return (struct ctx_miss){CTX_MISS_COLD, 0};
  if (is_invalid) {
    lock(cache);
    bool is_true = ctx_sharing_changed(machine->directory, &machine->memory, request->line,
                                       request->sharing, record->version, request->parts);
    return (struct ctx_miss){is_true ? CTX_MISS_TRUE_SHARING : CTX_MISS_FALSE_SHARING,
                             ctx_sharing_taker(request->sharing, record->version)};
  }
  if (!record->asked)
    return (struct ctx_miss){CTX_MISS_CAPACITY, 0};
  return (struct ctx_miss){record->was_evicted_by_prefetch ? CTX_MISS_PREFETCH_EVICTED
                                                           : CTX_MISS_CONFLICT,
                           level->evictors[record - level->records]};
}

/* The twins see only what the program asks for, so a prefetched line enters them at its first use.
 */
static void claim(struct ctx_cache *cache, unsigned depth, uint64_t line) {
  for (; depth < cache->machine->geometry.level_count; depth++) {
    struct ctx_level *level = level_at(cache, depth);
    struct ctx_record *record = &level->records[ctx_level_find(level, line)];
    mark_seen(cache, level, line);
    if (record->way) {
      record->is_unclaimed = false;
      ctx_level_ask(level, record);
    }
  }
}

/* Gives a line a way, in place of any invalid copy. */
INLINE void fill(struct ctx_cache *cache, unsigned depth, struct ctx_level *level, uint32_t record,
                 const struct request *request) {
  struct ctx_record *held = &level->records[record];
  uint32_t index = held->way ? held->way : ctx_level_victim(level, request->line);
  if (level->times[index]) {
    const struct ctx_level *next = level_after(cache, depth);
    if (next) {
      __builtin_prefetch(&next->records[level->ways[index].outer]);
      __builtin_prefetch(&next->uses[level->ways[index].outer_way]);
    }
    leave(cache, depth, level, index);
    if (!held->way)
      ctx_level_evict(level, index, request->who, request->is_prefetch);
  }
  held->way = index;
  held->version = request->version;
  held->is_unclaimed = !held->asked;
  level->times[index] = ++level->now.time;
  level->uses[index] = (struct ctx_uses){0};
  struct ctx_way *way = &level->ways[index];
  *way = (struct ctx_way){.line = request->line, .fetcher = request->who, .record = record};
  if (request->sharing && depth < cache->private_count) {
    way->sharing = request->sharing;
    /* The thread may still own a line that it had evicted. */
    way->written = __atomic_load_n(&request->sharing->written, __ATOMIC_RELAXED);
  }
}

/* Returns whether the level had the line. Afterwards it has, and `record` is the line's. */
INLINE bool visit(struct ctx_cache *cache, unsigned depth, struct ctx_level *level,
                  uint32_t *record, const struct request *request, struct ctx_miss *miss) {
  struct ctx_record *held = &level->records[*record];
  bool is_coherent = request->sharing && depth < cache->private_count;
  bool is_invalid = is_coherent && *record && held->version != request->version;
  if (held->way && !is_invalid) {
    if (is_coherent)
      level->ways[held->way].sharing = request->sharing;
    if (request->is_prefetch && !depth)
      return true;
    level->times[held->way] = ++level->now.time;
    if (!request->is_prefetch && held->is_unclaimed)
      claim(cache, depth, request->line);
    else if (!request->is_prefetch)
      ctx_level_ask(level, held);
    return true;
  }
  if (!*record)
    held = &level->records[ *record = ctx_level_add(level, request->line)];
  if (!request->is_prefetch) {
    *miss = classify(cache, level, held, is_invalid, request);
    ctx_level_ask(level, held);
  }
  fill(cache, depth, level, *record, request);
  return false;
}

/* Brings a line into the first level, where `record` is what it has of it, and returns how many
 * levels lacked it. The outer levels are too large for the real caches, so their memory is asked
 * for early. */
INLINE unsigned fetch(struct ctx_cache *cache, uint32_t *record, struct request *request,
                      struct ctx_miss *misses) {
  struct ctx_machine *machine = cache->machine;
  unsigned count = machine->geometry.level_count, depth = 1;
  const struct ctx_level *next = level_after(cache, 0);
  if (next)
    __builtin_prefetch(
        &next->records[__atomic_load_n(ctx_level_bucket(next, request->line), __ATOMIC_RELAXED)]);
  if (__atomic_load_n(&machine->caches, __ATOMIC_RELAXED) > 1) {
    request->sharing = ctx_sparse_at(&machine->directory->lines, &machine->memory,
                                     request->line * sizeof *request->sharing);
    if (request->sharing)
      request->version = ctx_sharing_read(request->sharing, cache->number);
    else
      cache->lost++;
  }
  if (visit(cache, 0, cache->levels, record, request, misses))
    return 0;
  struct ctx_way *inner = &cache->levels->ways[cache->levels->records[*record].way];
  for (; depth < count; depth++) {
    struct ctx_level *level = level_at(cache, depth);
    inner->outer = ctx_level_find(level, request->line);
    bool had = visit(cache, depth, level, &inner->outer, request, &misses[depth]);
    inner->outer_way = level->records[inner->outer].way;
    __builtin_prefetch(&level->uses[inner->outer_way]);
    if (had)
      break;
    inner = &level->ways[inner->outer_way];
  }
  return depth;
}

/* Invalidates the other threads' copies. */
static void own(struct ctx_cache *cache, const struct request *request, uint32_t index) {
  struct ctx_machine *machine = cache->machine;
  struct ctx_sharing *sharing = request->sharing;
  struct ctx_level *first = &cache->levels[0];
  uint64_t owned = ctx_owned_by(cache->number, request->version);
  if (ctx_sharing_state(sharing) == owned && !(request->parts & ~first->ways[index].written))
    return;
  lock(cache);
  if (ctx_sharing_state(sharing) != owned) {
    if (first->ways[index].is_dirty && was_wanted(cache, first, index))
      pass_outward(cache, 0, first, index, request->line, true);
    uint32_t version = ctx_sharing_take(machine->directory, &machine->memory, request->line,
                                        sharing, cache->number, request->who);
    for (struct ctx_level *level = first; level < first + cache->private_count; level++)
      level->records[ctx_level_find(level, request->line)].version = version;
  }
  first->ways[index].written =
      __atomic_or_fetch(&sharing->written, request->parts, __ATOMIC_RELAXED);
}

__attribute__((noinline)) static unsigned miss(struct ctx_cache *cache, uint32_t record,
                                               uint64_t line, unsigned first, unsigned last,
                                               bool is_store, ctx_who who) {
  struct request request = {.line = line, .parts = ctx_parts(first, last), .who = who};
  struct ctx_miss misses[CTX_MAX_LEVELS];
  struct ctx_level *level = cache->levels;
  begin(cache);
  unsigned depth = fetch(cache, &record, &request, misses);
  ctx_uses_count(&level->uses[level->records[record].way], first, last);
  if (is_store && request.sharing)
    own(cache, &request, level->records[record].way);
  ctx_cache_renew(level, &level->records[record], is_store, who);
  end(cache);
  if (depth && cache->observer.on_miss)
    cache->observer.on_miss(cache->observer.data, who, misses, depth);
  return depth;
}

/* An access within one line. */
INLINE unsigned access_line(struct ctx_cache *cache, uint64_t from, uint64_t to, bool is_store,
                            ctx_who who) {
  unsigned first = (from >> cache->part_shift) % CTX_PARTS;
  unsigned last = (to >> cache->part_shift) % CTX_PARTS;
  uint64_t line = from >> cache->line_shift;
  struct ctx_level *level = cache->levels;
  uint32_t record = ctx_level_find(level, line);
  struct ctx_record *held = &level->records[record];
  if (!ctx_cache_has(cache, held, first, last, is_store))
    return miss(cache, record, line, first, last, is_store, who);
  ctx_uses_count(&level->uses[held->way], first, last);
  ctx_cache_renew(level, held, is_store, who);
  return 0;
}

__attribute__((noinline)) static unsigned access_lines(struct ctx_cache *cache, uint64_t address,
                                                       uint64_t size, bool is_store, ctx_who who) {
  uint64_t line = (uint64_t)1 << cache->line_shift;
  unsigned deepest = 0;
  for (uint64_t length; size; address += length, size -= length) {
    length = line - (address & (line - 1));
    length = length < size ? length : size;
    unsigned depth = ctx_cache_access_slowly(cache, address, length, is_store, who);
    deepest = depth > deepest ? depth : deepest;
  }
  return deepest;
}

unsigned ctx_cache_access_slowly(struct ctx_cache *cache, uint64_t address, uint64_t size,
                                 bool is_store, ctx_who who) {
  if (__builtin_expect(cache->is_changing, 0))
    recover(cache);
  if (!size || (address ^ (address + size - 1)) >> cache->line_shift)
    return access_lines(cache, address, size, is_store, who);
  return access_line(cache, address, address + size - 1, is_store, who);
}

void ctx_cache_prefetch(struct ctx_cache *cache, uint64_t address, ctx_who who) {
  struct request request = {.line = address >> cache->line_shift, .who = who, .is_prefetch = true};
  struct ctx_miss unused[CTX_MAX_LEVELS];
  begin(cache);
  uint32_t record = ctx_level_find(cache->levels, request.line);
  unsigned depth = fetch(cache, &record, &request, unused);
  end(cache);
  if (depth && cache->observer.on_prefetch)
    cache->observer.on_prefetch(cache->observer.data, who);
}
