/* cache.c: all that is not a plain hit in the first level. */
#include "model/cache.h"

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

static void begin(struct ctx_cache *cache) {
  for (unsigned i = 0; cache->is_changing && i < cache->private_count; i++)
    ctx_level_reset(&cache->levels[i], &cache->machine->memory);
  cache->holds_lock = false;
  set_changing(&cache->is_changing, true);
}

/* Holds it until `end`. */
static void lock(struct ctx_cache *cache) {
  struct ctx_machine *machine = cache->machine;
  if (cache->holds_lock || !machine->lock)
    return;
  machine->lock();
  cache->holds_lock = true;
  if (machine->is_changing && machine->shared.seen)
    ctx_level_reset(&machine->shared, &machine->memory);
  set_changing(&machine->is_changing, true);
}

static void end(struct ctx_cache *cache) {
  if (cache->holds_lock) {
    set_changing(&cache->machine->is_changing, false);
    cache->machine->unlock();
  }
  set_changing(&cache->is_changing, false);
}

static struct ctx_level *level_at(struct ctx_cache *cache, unsigned depth) {
  if (depth < cache->private_count)
    return &cache->levels[depth];
  lock(cache);
  return &cache->machine->shared;
}

static uint32_t way_of(const struct ctx_level *level, uint64_t line) {
  return level->records[ctx_level_find(level, line)].way;
}

/* ---- Lines that leave ---------------------------------------------------------------------- */

static void add_uses(struct ctx_uses *to, const struct ctx_uses *from) {
  for (unsigned i = 0; i < CTX_PARTS / CTX_CHUNK; i++)
    to->chunks[i] = __builtin_elementwise_add_sat(to->chunks[i], from->chunks[i]);
}

static struct ctx_line_use summarize(const struct ctx_cache *cache, const struct ctx_uses *uses) {
  typedef uint8_t bytes __attribute__((vector_size(CTX_PARTS)));
  typedef int32_t words __attribute__((vector_size(CTX_PARTS * sizeof(int32_t))));
  bytes counts;
  __builtin_memcpy(&counts, uses, sizeof counts);
  words wide = __builtin_convertvector(counts, words);
  uint32_t used = __builtin_reduce_add((bytes)(counts != 0) & 1);
  uint32_t sum = __builtin_reduce_add(wide), squares = __builtin_reduce_add(wide * wide);
  uint32_t even = squares ? (sum * sum + squares / 2) / squares : 0;
  return (struct ctx_line_use){(1u << cache->line_shift) - (used << cache->part_shift),
                               even << cache->part_shift};
}

/* Inner levels pass their counts outward only as they evict, so theirs are added here. */
static void settle(struct ctx_cache *cache, unsigned depth, struct ctx_level *level, uint32_t index,
                   uint64_t line) {
  struct ctx_way *way = &level->ways[index];
  if (way->is_settled || !cache->observer.on_leave)
    return;
  way->is_settled = true;
  struct ctx_uses uses = level->uses[index];
  for (const struct ctx_level *inner = cache->levels; inner < cache->levels + depth; inner++)
    add_uses(&uses, &inner->uses[way_of(inner, line)]);
  cache->observer.on_leave(cache->observer.data, depth, way->fetcher, summarize(cache, &uses));
}

/* Hands a line's counts, and its data if it is dirty, to the next level that holds it. */
static void pass_outward(struct ctx_cache *cache, unsigned depth, struct ctx_level *level,
                         uint32_t index, uint64_t line, bool writes) {
  struct ctx_way *way = &level->ways[index];
  writes &= way->is_dirty;
  way->is_dirty &= !writes;
  for (;;) {
    if (writes && cache->observer.on_write_back)
      cache->observer.on_write_back(cache->observer.data, depth, way->writer);
    if (++depth == cache->machine->geometry.level_count)
      return;
    struct ctx_level *outer = level_at(cache, depth);
    uint32_t copy = way_of(outer, line);
    if (!copy)
      continue;
    add_uses(&outer->uses[copy], &level->uses[index]);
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

static void leave(struct ctx_cache *cache, unsigned depth, struct ctx_level *level,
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

static struct ctx_miss classify(struct ctx_cache *cache, struct ctx_level *level,
                                const struct ctx_record *record, bool is_invalid,
                                const struct request *request) {
  struct ctx_machine *machine = cache->machine;
  if (!record->place && !mark_seen(cache, level, request->line))
    return (struct ctx_miss){CTX_MISS_COLD, 0};
  if (is_invalid) {
    lock(cache);
    bool is_true = ctx_sharing_changed(machine->directory, &machine->memory, request->line,
                                       request->sharing, record->version, request->parts);
    return (struct ctx_miss){is_true ? CTX_MISS_TRUE_SHARING : CTX_MISS_FALSE_SHARING,
                             ctx_sharing_taker(request->sharing, record->version)};
  }
  if (!record->place)
    return (struct ctx_miss){CTX_MISS_CAPACITY, 0};
  return (struct ctx_miss){record->was_prefetch ? CTX_MISS_PREFETCH_EVICTED : CTX_MISS_CONFLICT,
                           record->evictor};
}

/* The twins see only what the program asks for, so a prefetched line enters them at its first use.
 */
static void claim(struct ctx_cache *cache, unsigned depth, uint64_t line) {
  for (; depth < cache->machine->geometry.level_count; depth++) {
    struct ctx_level *level = level_at(cache, depth);
    uint32_t record = ctx_level_find(level, line), index = level->records[record].way;
    mark_seen(cache, level, line);
    if (index) {
      level->ways[index].is_unclaimed = false;
      ctx_level_use_twin(level, record);
    }
  }
}

/* Returns whether the level had the line. Afterwards it has. */
static bool visit(struct ctx_cache *cache, unsigned depth, const struct request *request,
                  struct ctx_miss *miss) {
  struct ctx_level *level = level_at(cache, depth);
  struct ctx_sharing *sharing = depth < cache->private_count ? request->sharing : NULL;
  uint32_t record = ctx_level_find(level, request->line), index = level->records[record].way;
  bool is_invalid = sharing && record && level->records[record].version != request->version;
  if (index && !is_invalid) {
    level->ways[index].sharing = sharing;
    if (request->is_prefetch && !depth)
      return true;
    level->times[index] = ++level->now.time;
    if (!request->is_prefetch && level->ways[index].is_unclaimed)
      claim(cache, depth, request->line);
    else if (!request->is_prefetch)
      ctx_level_use_twin(level, record);
    return true;
  }

  if (!record)
    record = ctx_level_add(level, request->line);
  struct ctx_record *held = &level->records[record];
  if (!request->is_prefetch) {
    *miss = classify(cache, level, held, is_invalid, request);
    ctx_level_use_twin(level, record);
  }
  if (index) {
    leave(cache, depth, level, index);
  } else if (level->times[index = ctx_level_victim(level, request->line)]) {
    leave(cache, depth, level, index);
    ctx_level_evict(level, index, request->who, request->is_prefetch);
  }
  held->way = index;
  held->version = request->version;
  level->times[index] = ++level->now.time;
  level->uses[index] = (struct ctx_uses){0};
  level->ways[index] = (struct ctx_way){
      .fetcher = request->who, .sharing = sharing, .record = record, .is_unclaimed = !held->place};
  if (sharing) /* The thread may still own a line that it had evicted. */
    level->ways[index].written = __atomic_load_n(&sharing->written, __ATOMIC_RELAXED);
  return false;
}

/* Brings a line into the first level, and returns how many levels lacked it. */
static unsigned fetch(struct ctx_cache *cache, struct request *request, struct ctx_miss *misses) {
  struct ctx_machine *machine = cache->machine;
  if (__atomic_load_n(&machine->caches, __ATOMIC_RELAXED) > 1) {
    request->sharing = ctx_sparse_at(&machine->directory->lines, &machine->memory,
                                     request->line * sizeof *request->sharing);
    if (request->sharing)
      request->version = ctx_sharing_read(request->sharing, cache->number);
    else
      cache->lost++;
  }
  unsigned depth = 0;
  while (depth < machine->geometry.level_count && !visit(cache, depth, request, &misses[depth]))
    depth++;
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

/* An access within one line. */
static unsigned access_line(struct ctx_cache *cache, uint64_t from, uint64_t to, bool is_store,
                            ctx_who who) {
  long first = (from >> cache->part_shift) % CTX_PARTS,
       last = (to >> cache->part_shift) % CTX_PARTS;
  struct request request = {
      .line = from >> cache->line_shift, .parts = ctx_parts(first, last), .who = who};
  struct ctx_miss misses[CTX_MAX_LEVELS];
  begin(cache);
  unsigned depth = fetch(cache, &request, misses);
  struct ctx_level *level = &cache->levels[0];
  uint32_t index = way_of(level, request.line);
  for (long i = 0; i < CTX_PARTS / CTX_CHUNK; i++)
    ctx_chunk_use(&level->uses[index].chunks[i], first - i * CTX_CHUNK, last - i * CTX_CHUNK);
  if (is_store) {
    if (request.sharing)
      own(cache, &request, index);
    level->ways[index].is_dirty = true;
    level->ways[index].writer = who;
  }
  end(cache);
  if (depth && cache->observer.on_miss)
    cache->observer.on_miss(cache->observer.data, who, misses, depth);
  return depth;
}

unsigned ctx_cache_access_slowly(struct ctx_cache *cache, uint64_t address, uint64_t size,
                                 bool is_store, ctx_who who) {
  uint64_t line = (uint64_t)1 << cache->line_shift;
  unsigned deepest = 0;
  for (uint64_t length; size; address += length, size -= length) {
    length = line - (address & (line - 1));
    length = length < size ? length : size;
    unsigned depth = access_line(cache, address, address + length - 1, is_store, who);
    deepest = depth > deepest ? depth : deepest;
  }
  return deepest;
}

void ctx_cache_prefetch(struct ctx_cache *cache, uint64_t address, ctx_who who) {
  struct request request = {.line = address >> cache->line_shift, .who = who, .is_prefetch = true};
  struct ctx_miss unused[CTX_MAX_LEVELS];
  begin(cache);
  unsigned depth = fetch(cache, &request, unused);
  end(cache);
  if (depth && cache->observer.on_prefetch)
    cache->observer.on_prefetch(cache->observer.data, who);
}
