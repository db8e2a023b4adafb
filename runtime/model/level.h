/* level.h: one level of a cache, beside a fully associative twin of the same size.
 *
 * A line has a record while it is in either, so one look-up says both whether it hits and why it
 * does not. A hit reorders no list. It stamps the line's way with the time, and moves its record to
 * the end of a log, whose oldest entry is the twin's next victim. All zero is an empty level. */
#ifndef CTX_MODEL_LEVEL_H
#define CTX_MODEL_LEVEL_H

#include "model/geometry.h"
#include "model/sparse.h"

/* The caller's name for an access, which the model only hands back. */
typedef uint64_t ctx_who;

/* How often each 64th of a line, or each byte of a smaller one, was touched, up to 255. */
enum { CTX_PARTS = 64, CTX_CHUNK = 16 };
typedef uint8_t ctx_chunk_uses __attribute__((vector_size(CTX_CHUNK)));
struct ctx_uses {
  ctx_chunk_uses chunks[CTX_PARTS / CTX_CHUNK];
};

/* Records, ways and places in the log count from 1, and 0 is none. */
struct ctx_record {
  uint64_t line;
  uint32_t way, place;
  uint32_t next;         /* In its bucket, or among the free. */
  uint32_t version : 31; /* Of the data, as sharing.h counts. */
  uint32_t was_prefetch : 1;
  ctx_who evictor;
};

struct ctx_way {
  ctx_who fetcher, writer;
  struct ctx_sharing *sharing; /* Null while there is one thread. */
  uint64_t written;            /* A bit for each part, since this thread came to own the line. */
  uint32_t record;
  bool is_dirty;
  bool is_unclaimed; /* Prefetched, and not yet asked for. */
  bool is_settled;   /* Its use has been reported. */
};

struct ctx_level {
  uint32_t *buckets, *log;
  struct ctx_record *records;
  uint64_t *times; /* Of each way's last use; 0 if it is empty. */
  struct ctx_uses *uses;
  struct ctx_way *ways;
  struct ctx_sparse *seen; /* A bit for each line that was ever asked for. */
  size_t block_size;       /* Of the mapping that holds these, from `seen` on. */
  struct ctx_level_shape shape;
  uint32_t bucket_mask, log_size;
  struct ctx_level_counts {
    uint64_t time;
    uint32_t newest, expired; /* The log's entries lie above `expired`, up to `newest`. */
    uint32_t in_twin, records, free;
  } now;
};

bool ctx_level_create(struct ctx_level *level, struct ctx_level_shape shape,
                      const struct ctx_memory *memory);
void ctx_level_destroy(struct ctx_level *level, const struct ctx_memory *memory);
void ctx_level_reset(struct ctx_level *level, const struct ctx_memory *memory);
bool ctx_level_copy(struct ctx_level *to, const struct ctx_level *from,
                    const struct ctx_memory *memory);

static inline uint32_t ctx_level_lines(const struct ctx_level *level) {
  return level->shape.sets * level->shape.ways;
}

/* Neighbouring lines have neighbouring buckets, and a large stride is scattered. */
static inline uint32_t *ctx_level_bucket(const struct ctx_level *level, uint64_t line) {
  return &level->buckets[(line + ((line >> 6) * 0x9E3779B97F4A7C15u >> 36)) & level->bucket_mask];
}

static inline uint32_t ctx_level_find(const struct ctx_level *level, uint64_t line) {
  uint32_t record = *ctx_level_bucket(level, line);
  while (__builtin_expect(level->records[record].line != line, 0) && record)
    record = level->records[record].next;
  return record;
}

/* For a line that is in the twin, when the log has room. */
static inline void ctx_level_renew(struct ctx_level *level, uint32_t record) {
  uint32_t place = ++level->now.newest;
  level->log[level->records[record].place] = 0;
  level->log[place] = record;
  level->records[record].place = place;
}

/* A new record, which must then be given a way or be used in the twin. */
uint32_t ctx_level_add(struct ctx_level *level, uint64_t line);

void ctx_level_use_twin(struct ctx_level *level, uint32_t record);

/* The way that a line would take: an empty one, or the least recently used. */
uint32_t ctx_level_victim(const struct ctx_level *level, uint64_t line);

void ctx_level_evict(struct ctx_level *level, uint32_t way, ctx_who evictor, bool is_prefetch);

/* Counts a use of parts `first` to `last` of a chunk. Either may lie outside it, by up to a line.
 */
static inline void ctx_chunk_use(ctx_chunk_uses *chunk, long first, long last) {
#define CTX_ONES 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1
  static const uint8_t step[2 * CTX_PARTS] = {[CTX_PARTS] = CTX_ONES, CTX_ONES, CTX_ONES, CTX_ONES};
#undef CTX_ONES
  ctx_chunk_uses from, after;
  __builtin_memcpy(&from, step + CTX_PARTS - first, sizeof from);
  __builtin_memcpy(&after, step + CTX_PARTS - 1 - last, sizeof after);
  *chunk = __builtin_elementwise_add_sat(*chunk, from - after);
}

#endif
