/* cache.h: a hierarchy of LRU, write-allocate, write-back caches that says why each miss happened.
 *
 * A machine holds what threads share: the last of several levels, and who wrote each line. Each
 * thread has a cache, with the other levels. A level sees only the misses of the one inside it, and
 * its evictions leave that one alone. To warm a cache, run accesses and ignore what it reports. */
#ifndef CTX_COMMON_MODEL_CACHE_H
#define CTX_COMMON_MODEL_CACHE_H

#include "common/model/level.h"
#include "common/model/prefetcher.h"
#include "common/model/sharing.h"

/* X(constant, name, help) */
#define CTX_EACH_MISS(X)                                                                           \
  X(COLD, "cold", "Misses on a line that this level had never been asked for.")                    \
  X(CAPACITY, "capacity", "Misses that a fully associative cache of this size has too.")           \
  X(CONFLICT, "conflict", "Misses that a fully associative cache of this size would hit.")         \
  X(TRUE_SHARING, "true_sharing", "Misses on bytes that another thread wrote.")                    \
  X(FALSE_SHARING, "false_sharing", "Misses because another thread wrote the line's other bytes.") \
  X(PREFETCH_EVICTED, "prefetch_evicted", "Misses on a line that a prefetch pushed out.")

enum ctx_miss_class {
#define CTX_CLASS(constant, ...) CTX_MISS_##constant,
  CTX_EACH_MISS(CTX_CLASS)
#undef CTX_CLASS
      CTX_MISS_CLASSES
};

struct ctx_miss {
  enum ctx_miss_class why;
  ctx_who culprit; /* The access that took the line away; 0 for a cold or a capacity miss. */
};

/* Any callback may be null. Levels count from 0. */
struct ctx_cache_observer {
  void *data;
  /* `misses` has an entry for each of the first `depth` levels. */
  void (*on_miss)(void *data, ctx_who who, const struct ctx_miss *misses, unsigned depth);
  void (*on_prefetch)(void *data, ctx_who who); /* It brought a line into the first level. */
  void (*on_leave)(void *data, unsigned level, ctx_who fetcher, struct ctx_line_use use);
  void (*on_write_back)(void *data, unsigned level, ctx_who writer);
};

/* Zero it, and fill in the first fields before ctx_machine_create. */
struct ctx_machine {
  struct ctx_geometry geometry;
  struct ctx_memory memory;
  void (*lock)(void), (*unlock)(void); /* Null if one thread drives all the caches. */

  uint32_t caches; /* Ever created. */
  struct ctx_directory *directory;
  _Alignas(64) bool is_changing;
  struct ctx_level shared;
};

struct ctx_cache {
  struct ctx_machine *machine;
  uint32_t number;
  uint32_t line_shift, part_shift;
  uint32_t quick_bytes; /* CTX_CHUNK, or 0 to make ctx_cache_hit refuse everything. */
  uint32_t private_count;
  bool is_changing, holds_lock;
  uint64_t lost; /* Accesses that may be in the wrong class, for lack of memory. */
  struct ctx_level levels[CTX_MAX_LEVELS - 1];
  struct ctx_cache_observer observer;
  struct ctx_prefetcher prefetcher;
};

/* These return false if there is no memory. */
bool ctx_machine_create(struct ctx_machine *machine);
bool ctx_cache_create(struct ctx_cache *cache, struct ctx_machine *machine,
                      struct ctx_cache_observer observer);
void ctx_machine_destroy(struct ctx_machine *machine);
void ctx_cache_destroy(struct ctx_cache *cache);

/* For a machine that has one cache. It covers the shared level too. */
void ctx_cache_reset(struct ctx_cache *cache);

/* Reports the use of the lines that are still held, as if they left. None is reported twice. */
void ctx_cache_settle(struct ctx_cache *cache, bool shared_too);

void ctx_cache_prefetch(struct ctx_cache *cache, uint64_t address, ctx_who who);

/* For a machine with a stride prefetcher: call it after each access. */
static inline void ctx_cache_train(struct ctx_cache *cache, uint32_t instruction, uint64_t address,
                                   ctx_who who) {
  int64_t step = ctx_prefetcher_train(&cache->prefetcher, instruction, address, cache->line_shift);
  for (unsigned i = 1; step && i <= CTX_PREFETCH_DEPTH; i++)
    ctx_cache_prefetch(cache, address + i * (uint64_t)step, who);
}

/* An estimate of what a miss costs beyond the one cycle of a hit. */
uint32_t ctx_miss_cycles(const struct ctx_geometry *geometry, const struct ctx_miss *misses,
                         unsigned depth);

/* Any access. Returns the most levels that one of its lines missed: 0 if all hit in the first. */
unsigned ctx_cache_access_slowly(struct ctx_cache *cache, uint64_t address, uint64_t size,
                                 bool is_store, ctx_who who);

/* Whether the first level can serve these parts with no lock and no change to its twin. */
static inline __attribute__((always_inline)) bool ctx_cache_has(struct ctx_cache *cache,
                                                                const struct ctx_record *record,
                                                                unsigned first, unsigned last,
                                                                bool is_store) {
  if (__builtin_expect(!record->way, 0) || __builtin_expect(!record->asked, 0))
    return false;
  if (__builtin_expect(__atomic_load_n(&cache->machine->caches, __ATOMIC_RELAXED) == 1, 1))
    return true;
  struct ctx_way *way = &cache->levels->ways[record->way];
  if (!way->sharing)
    return false;
  uint64_t state = ctx_sharing_state(way->sharing), parts = ctx_parts(first, last);
  if (!is_store)
    return ctx_version_of(state) == record->version;
  if (state != ctx_owned_by(cache->number, record->version))
    return false;
  if (parts & ~way->written)
    __atomic_store_n(&way->sharing->written, way->written |= parts, __ATOMIC_RELAXED);
  return true;
}

static inline void ctx_cache_renew(struct ctx_level *level, struct ctx_record *record,
                                   bool is_store, ctx_who who) {
  level->times[record->way] = record->asked = ++level->now.time;
  if (is_store) {
    level->ways[record->way].is_dirty = true;
    level->ways[record->way].writer = who;
  }
}

/* Does the commonest access, or nothing: a small one that hits in the first level, with lines of 64
 * bytes. Its branches go one way on every such hit, whichever line that is. */
static inline __attribute__((always_inline)) bool ctx_cache_hit(struct ctx_cache *cache,
                                                                uint64_t address, uint64_t size,
                                                                bool is_store, ctx_who who) {
  struct ctx_level *level = &cache->levels[0];
  uint64_t first = address % CTX_CHUNK, line = address / CTX_PARTS;
  if (__builtin_expect(first + size > cache->quick_bytes, 0))
    return false;
  struct ctx_record *record = &level->records[*ctx_level_bucket(level, line)];
  if (__builtin_expect(record->line != line, 0) ||
      !ctx_cache_has(cache, record, address % CTX_PARTS, (address + size - 1) % CTX_PARTS,
                     is_store))
    return false;
  ctx_chunk_use(&level->uses[record->way].chunks[address % CTX_PARTS / CTX_CHUNK], (long)first,
                (long)(first + size) - 1);
  ctx_cache_renew(level, record, is_store, who);
  return true;
}

#endif
