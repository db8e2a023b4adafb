#include "common/model/level.h"

#include <string.h>

enum { LEAST_BUCKETS = 1 << 13, DIGIT_BITS = 7, AHEAD = 8 };

static void *carve(uintptr_t *next, size_t size) {
  void *part = (void *)*next;
  *next += (size + 63) / 64 * 64;
  return part;
}

/* Returns the end. A record may be added before either victim has gone. */
static uintptr_t lay_out(struct ctx_level *level, uintptr_t next) {
  size_t ways = (size_t)ctx_level_lines(level) + 1;
  level->seen = carve(&next, sizeof *level->seen);
  level->buckets = carve(&next, ((size_t)level->bucket_mask + 1) * sizeof *level->buckets);
  level->records = carve(&next, 2 * ways * sizeof *level->records);
  level->times = carve(&next, ways * sizeof *level->times);
  level->uses = carve(&next, ways * sizeof *level->uses);
  level->ways = carve(&next, ways * sizeof *level->ways);
  level->evictors = carve(&next, 2 * ways * sizeof *level->evictors);
  level->by_age = carve(&next, ways * sizeof *level->by_age);
  level->spare = carve(&next, ways * sizeof *level->spare);
  return next;
}

bool ctx_level_create(struct ctx_level *level, struct ctx_level_shape shape,
                      const struct ctx_memory *memory) {
  *level = (struct ctx_level){.shape = shape};
  uint32_t lines = ctx_level_lines(level), buckets = LEAST_BUCKETS;
  while (buckets < 2 * lines)
    buckets *= 2;
  level->bucket_mask = buckets - 1;
  level->block_size = lay_out(level, 0);
  void *block = memory->map(level->block_size);
  lay_out(level, (uintptr_t)block);
  return block;
}

void ctx_level_destroy(struct ctx_level *level, const struct ctx_memory *memory) {
  if (!level->seen)
    return;
  ctx_sparse_clear(level->seen, memory);
  memory->unmap(level->seen, level->block_size);
  level->seen = NULL;
}

void ctx_level_clear(struct ctx_level *level, const struct ctx_memory *memory) {
  ctx_sparse_clear(level->seen, memory);
  memset(level->seen, 0, level->block_size);
  level->now = (struct ctx_level_counts){0};
}

void ctx_level_reset(struct ctx_level *level, const struct ctx_memory *memory) {
  struct ctx_level fresh;
  if (!ctx_level_create(&fresh, level->shape, memory)) {
    ctx_level_clear(level, memory);
    return;
  }
  ctx_level_destroy(level, memory);
  *level = fresh;
}

/* ---- Records ------------------------------------------------------------------------------- */

uint32_t ctx_level_add(struct ctx_level *level, uint64_t line) {
  uint32_t record = level->now.free, *bucket = ctx_level_bucket(level, line);
  if (record)
    level->now.free = level->records[record].next;
  else
    record = ++level->now.records;
  level->records[record] = (struct ctx_record){.line = line, .next = *bucket};
  return *bucket = record;
}

static void drop_if_unused(struct ctx_level *level, uint32_t record) {
  struct ctx_record *dropped = &level->records[record];
  if (dropped->way || dropped->asked)
    return;
  uint32_t *link = ctx_level_bucket(level, dropped->line);
  while (*link != record)
    link = &level->records[*link].next;
  *link = dropped->next;
  dropped->next = level->now.free;
  level->now.free = record;
}

/* ---- The twin ------------------------------------------------------------------------------ */

/* A radix sort. Between two of these, every line of the twin is used or expires. */
static void sort_twin(struct ctx_level *level) {
  struct ctx_aged *from = level->by_age, *to = level->spare;
  uint64_t now = level->now.time, digits = 0;
  uint32_t count = 0;
  for (uint32_t record = 1, last = level->now.records; record <= last; record++) {
    uint64_t asked = level->records[record].asked, age = asked ? now - asked : 0;
    from[count] = (struct ctx_aged){age, record};
    count += asked != 0;
    digits |= age;
  }
  for (unsigned shift = 0; shift < 64 && digits >> shift; shift += DIGIT_BITS) {
    enum { DIGITS = 1 << DIGIT_BITS };
    uint32_t starts[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++)
      starts[(from[i].age >> shift) % DIGITS]++;
    for (uint32_t digit = 0, sum = 0; digit < DIGITS; digit++) {
      sum += starts[digit];
      starts[digit] = sum - starts[digit];
    }
    for (uint32_t i = 0; i < count; i++)
      to[starts[(from[i].age >> shift) % DIGITS]++] = from[i];
    struct ctx_aged *sorted = to;
    to = from;
    from = sorted;
  }
  if (from != level->by_age)
    memcpy(level->by_age, from, count * sizeof *from);
  level->now.candidates = count;
  level->now.sorted_at = now;
}

void ctx_level_expire(struct ctx_level *level) {
  uint32_t record;
  do {
    if (!level->now.candidates)
      sort_twin(level);
    record = level->by_age[--level->now.candidates].record;
    if (level->now.candidates >= AHEAD)
      __builtin_prefetch(&level->records[level->by_age[level->now.candidates - AHEAD].record]);
  } while (level->records[record].asked > level->now.sorted_at);
  level->records[record].asked = 0;
  level->now.in_twin--;
  drop_if_unused(level, record);
}

/* ---- The sets ------------------------------------------------------------------------------ */

uint32_t ctx_level_victim(const struct ctx_level *level, uint64_t line) {
  uint32_t sets = level->shape.sets, ways = level->shape.ways;
  uint32_t first = 1 + (sets & (sets - 1) ? line % sets : line & (sets - 1)) * ways, victim = first;
  uint64_t oldest = level->times[first];
  for (uint32_t way = first + 1; way < first + ways; way++) {
    bool is_older = __builtin_unpredictable(level->times[way] < oldest);
    victim = is_older ? way : victim;
    oldest = is_older ? level->times[way] : oldest;
  }
  return victim;
}

void ctx_level_evict(struct ctx_level *level, uint32_t way, ctx_who evictor, bool is_prefetch) {
  uint32_t record = level->ways[way].record;
  level->records[record].way = 0;
  level->evictors[record] = evictor;
  level->records[record].was_evicted_by_prefetch = is_prefetch;
  drop_if_unused(level, record);
}
