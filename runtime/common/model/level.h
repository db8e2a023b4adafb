/* level.h: one level of a cache, beside a fully associative twin of the same size.
 *
 * A line has a record while it is in either, so one look-up says both whether it hits and why it
 * does not. A hit reorders nothing, and only notes the time. The twin finds its victims by sorting
 * its lines by time: those that have not been used since then are the oldest, in that order, and
 * when none is left it sorts again. All zero is an empty level. */
#ifndef CTX_COMMON_MODEL_LEVEL_H
#define CTX_COMMON_MODEL_LEVEL_H

#include "common/model/geometry.h"
#include "common/model/sparse.h"
#include "common/model/uses.h"

/* The caller's name for an access, which the model only hands back. */
typedef uint64_t ctx_who;

/* Records and ways count from 1, and 0 is none. */
struct ctx_record {
  _Alignas(32) uint64_t line;
  uint64_t asked; /* When the program last asked for it; 0 if it is not in the twin. */
  uint32_t way;
  uint32_t next;     /* In its bucket, or among the free. */
  uint32_t version;  /* Of the data, as sharing.h counts. */
  bool is_unclaimed; /* Prefetched, and not yet asked for. */
  bool was_evicted_by_prefetch;
};

struct ctx_way {
  _Alignas(64) uint64_t line;
  ctx_who fetcher, writer;
  struct ctx_sharing *sharing; /* Null while there is one thread. */
  uint64_t written;            /* A bit for each part, since this thread came to own the line. */
  uint32_t record;
  uint32_t outer, outer_way; /* The line's record and way in the next level, when it was fetched. */
  bool is_dirty;
  bool is_settled; /* Its use has been reported. */
};

struct ctx_level {
  uint32_t *buckets;
  struct ctx_record *records;
  uint64_t *times; /* Of each way's last use; 0 if it is empty. */
  struct ctx_uses *uses;
  struct ctx_way *ways;
  uint32_t bucket_mask;
  struct ctx_level_shape shape;
  struct ctx_level_counts {
    uint64_t time, sorted_at;
    uint32_t candidates; /* The entries that are left of `by_age`. */
    uint32_t in_twin, records, free;
  } now;
  ctx_who *evictors; /* For each record. */
  struct ctx_aged {
    uint64_t age;
    uint32_t record;
  } *by_age, *spare;       /* The oldest comes last. */
  struct ctx_sparse *seen; /* A bit for each line that was ever asked for. */
  size_t block_size;       /* Of the mapping that holds all these, from `seen` on. */
};

bool ctx_level_create(struct ctx_level *level, struct ctx_level_shape shape,
                      const struct ctx_memory *memory);
void ctx_level_destroy(struct ctx_level *level, const struct ctx_memory *memory);
/* Both empty it. The second is faster for a large level, but may move its memory. */
void ctx_level_clear(struct ctx_level *level, const struct ctx_memory *memory);
void ctx_level_reset(struct ctx_level *level, const struct ctx_memory *memory);

static inline uint32_t ctx_level_lines(const struct ctx_level *level) {
  return level->shape.sets * level->shape.ways;
}

/* Neighbouring lines have neighbouring buckets, and a large stride is scattered. */
static inline uint32_t *ctx_level_bucket(const struct ctx_level *level, uint64_t line) {
  return &level->buckets[(line + (line >> 9) * 0x1B5) & level->bucket_mask];
}

static inline uint32_t ctx_level_find(const struct ctx_level *level, uint64_t line) {
  uint32_t record = *ctx_level_bucket(level, line);
  while (__builtin_expect(level->records[record].line != line, 0) && record)
    record = level->records[record].next;
  return record;
}

/* A new record, which must then be given a way or be used in the twin. */
uint32_t ctx_level_add(struct ctx_level *level, uint64_t line);

void ctx_level_expire(struct ctx_level *level);

/* Makes a line the newest of the twin. */
static inline void ctx_level_ask(struct ctx_level *level, struct ctx_record *record) {
  bool is_new = !record->asked;
  if (is_new && level->now.in_twin == ctx_level_lines(level))
    ctx_level_expire(level);
  level->now.in_twin += is_new;
  record->asked = ++level->now.time;
}

/* The way that a line would take: an empty one, or the least recently used. */
uint32_t ctx_level_victim(const struct ctx_level *level, uint64_t line);

void ctx_level_evict(struct ctx_level *level, uint32_t way, ctx_who evictor, bool is_prefetch);

#endif
