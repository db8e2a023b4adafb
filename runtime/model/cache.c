/* cache.c: all that is not a plain hit in the first level. */
#include "model/cache.h"

#define INLINE static inline __attribute__((always_inline))

struct request {
  uint64_t line, parts;
  ctx_who who;
  bool is_prefetch;
  struct ctx_sharing *sharing; /* Null while there is one thread. */
  uint32_t version;
};

/* ---- The lock -------------------------------------------------------------------------------
 * A thread can stop half-way through a change: a signal handler jumps out, or another thread forks.
 * Whoever finds such a level empties it. */

static void set_changing(bool *flag, bool value) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  *flag = value;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

__attribute__((cold)) static void recover(struct ctx_cache *cache) {
  for (unsigned i = 0; i < cache->private_count; i++)
    ctx_level_clear(&cache->levels[i], &cache->machine->memory);
  set_changing(&cache->is_changing, false);
}

static void begin(struct ctx_cache *cache) {
  if (cache->is_changing)
    recover(cache);
  cache->holds_lock = false;
  set_changing(&cache->is_changing, true);
}

/* Holds it until `end`. */
static void lock(struct ctx_cache *cache) {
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

static void end(struct ctx_cache *cache) {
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

static uint32_t way_of(const struct ctx_level *level, uint64_t line) {
  return level->records[ctx_level_find(level, line)].way;
}

/* ---- Lines that leave ---------------------------------------------------------------------- */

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

static uint64_t line_in(const struct ctx_level *level, uint32_t index) {
  return level->records[level->ways[index].record].line;
}

INLINE void leave(struct ctx_cache *cache, unsigned depth, struct ctx_level *level,
                  uint32_t index) {
  uint64_t line = line_in(level, index);
  settle(cache, depth, level, index, line);
  pass_outward(cache, depth, level, index, line, true);
}

/* Whether another thread has asked for a line since this one wrote it, which wrote it back. */
static bool was_wanted(const struct ctx_cache *cache, const struct ctx_level *level,
                       uint32_t index) {
  const struct ctx_way *way = &level->ways[index];
  uint32_t version = level->records[way->record].version;
  return way->sharing &&
         ctx_sharing_state(way->sharing) != ctx_owned_by(version ? cache->number : 0, version);
}

void ctx_cache_settle(struct ctx_cache *cache, bool shared_too) {
  unsigned count = shared_too ? cache->machine->geometry.level_count : cache->private_count;
  begin(cache);
  for (unsigned depth = 0; depth < count; depth++) {
    struct ctx_level *level = level_at(cache, depth);
    for (uint32_t index = 1; index <= ctx_level_lines(level); index++) {
      if (!level->times[index])
        continue;
      uint64_t line = line_in(level, index);
      settle(cache, depth, level, index, line);
      pass_outward(cache, depth, level, index, line, was_wanted(cache, level, index));
      level->uses[index] = (struct ctx_uses){0};
    }
  }
  end(cache);
}

/* ---- Lines that come ----------------------------------------------------------------------- */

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
  *way = (struct ctx_way){.fetcher = request->who, .record = record};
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
  if (count > 1) {
    const struct ctx_level *next = count > 2 ? &cache->levels[1] : &machine->shared;
    __builtin_prefetch(
        &next->records[__atomic_load_n(ctx_level_bucket(next, request->line), __ATOMIC_RELAXED)]);
  }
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
    uint32_t index = level->records[inner->outer].way;
    __builtin_prefetch(&level->uses[index], 1);
    if (had)
      break;
    inner = &level->ways[index];
  }
  return depth;
}

/* Invalidates the other threads' copies. */
static void own(struct ctx_cache *cache, const struct request *request, uint32_t index) {
  struct ctx_machine *machine = cache->machine;
  struct ctx_sharing *sharing = request->sharing;
  struct ctx_level *first = &cache->levels[0];
  if (ctx_sharing_state(sharing) != ctx_owned_by(cache->number, request->version)) {
    lock(cache);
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

/* The rest of the hits that need no lock. */
INLINE bool hits(struct ctx_cache *cache, struct ctx_record *record, uint64_t parts,
                 bool is_store) {
  if (!record->way || !record->asked)
    return false;
  if (__atomic_load_n(&cache->machine->caches, __ATOMIC_RELAXED) == 1)
    return true;
  struct ctx_way *way = &cache->levels->ways[record->way];
  if (!way->sharing)
    return false;
  uint64_t state = ctx_sharing_state(way->sharing);
  if (!is_store)
    return ctx_version_of(state) == record->version;
  if (state != ctx_owned_by(cache->number, record->version))
    return false;
  if (parts & ~way->written)
    __atomic_store_n(&way->sharing->written, way->written |= parts, __ATOMIC_RELAXED);
  return true;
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
  if (!hits(cache, held, ctx_parts(first, last), is_store))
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
